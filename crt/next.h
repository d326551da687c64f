/* The functions that our wrappers stand in front of: the C library's, or another wrapper's. */
#ifndef CRT_NEXT_H
#define CRT_NEXT_H

#include "crt/libc.h"

#include <stdbool.h>

/* Context: ordinary the first time, which is at the start at the latest; then anywhere. */
const struct next *next(void);

/* Looks up one more, in a dynamically linked program; NULL if only we have it. Context: ordinary.
 */
void *next_named(const char *name);

bool next_is_linked_statically(void);

/* Whether the C library comes before us in the loader's search, so that the program's calls do not
 * reach our wrappers. Context: ordinary. */
bool next_is_ahead_of_us(void);

#endif
