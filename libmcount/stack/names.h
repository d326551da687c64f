/* The names that stacks refer to by number: labels, buckets and threads. There is room for only so
 * many, so those that no stack has any more are freed after a rotation.
 * Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_STACK_NAMES_H
#define LIBMCOUNT_STACK_NAMES_H

#include "libmcount/table/name_table.h"

/* False if there is no memory. Context: ordinary. */
bool stack_names_start(void);

/* Around getting numbers for a stack and putting it in its table. */
void stack_names_enter(void);
void stack_names_leave(void);

/* As name_table_intern. */
frame_id stack_names_intern(frame_id site, const char *text, size_t length);

/* What a frame from FRAME_FIRST_NAME up to FRAME_FIRST_CODE stands for. */
const struct name *stack_names_at(frame_id frame);

/* A sweep, by one thread at a time. If the first returns false, too few are new to be worth one.
 * Otherwise give the second every stack that is in a table by now, and then call the third. */
bool stack_names_begin_sweep(void);
void stack_names_keep(const struct stack *stack);
void stack_names_end_sweep(void);

void stack_names_after_fork(void);

#endif
