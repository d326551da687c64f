/* A stack table that threads share. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_STACK_SHARED_STACKS_H
#define LIBMCOUNT_STACK_SHARED_STACKS_H

#include "libmcount/base/lock.h"
#include "libmcount/table/stack_table.h"

/* Zero is an empty one, with no memory yet. */
struct shared_stacks {
    struct lock lock;
    struct stack_table *table;
    struct stack_table *copied; /* the table, if it has a copy */
};

/* Sets the size of every table. Context: ordinary. */
void shared_stacks_configure(uint32_t stacks, uint32_t depth);

/* The table, new if need be; NULL when memory is exhausted. Hold the lock. */
struct stack_table *shared_stacks_open(struct shared_stacks *stacks);

/* Adds to the stack's weights, or adds a loss if there is no memory. Hold the lock. */
void shared_stacks_add_locked(struct shared_stacks *stacks, const struct stack *stack,
                              const struct weights *weights);

/* shared_stacks_copy, for one who holds the lock. */
void shared_stacks_copy_locked(struct shared_stacks *stacks);

/* The rest take the lock themselves, and are for one thread at a time. */

void shared_stacks_copy(struct shared_stacks *stacks);

/* Goes through the last copy: NULL gives the first, and ends it. It needs no lock. */
const struct stack_entry *shared_stacks_next_copied(const struct shared_stacks *stacks,
                                                    const struct stack_entry *entry);

/* Takes the first `count` of each copied stack's weights off the table. */
void shared_stacks_forget_copied(struct shared_stacks *stacks, size_t count);

void shared_stacks_after_fork(struct shared_stacks *stacks);

#endif
