/* The runtime's constructor, and a normal exit, which writes after the last destructor. */
#ifndef CRT_EXIT_H
#define CRT_EXIT_H

#include <stdbool.h>

/* Whether a call that returns to `caller` was made by exit, and not by the program.
 * Context: anywhere. */
bool exit_is_caller(const void *caller);

#endif
