/* The functions that our wrappers stand in front of: the C library's, or another wrapper's. */
#ifndef CRT_NEXT_H
#define CRT_NEXT_H

#include "crt/libc.h"

#include <stdbool.h>

/* Context: ordinary the first time, which is at the start at the latest; then anywhere. */
const struct next *next(void);

/* Looks up a function that is not in the table; NULL if only we define it. It needs a dynamic link.
 * Context: ordinary. */
void *next_named(const char *name);

bool next_is_linked_statically(void);

/* Calls the next sigaction. A thread that has called next_set_direct(true) bypasses other
 * libraries' wrappers. That is for the start, when their constructors have yet to run. */
int next_sigaction(int number, const struct sigaction *action, struct sigaction *old);
void next_set_direct(bool is_on);

/* Fills in the C library's inner names where it has them, and system calls for the rest. */
void static_libc_fill(struct next *table);

#endif
