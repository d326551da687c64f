/* Reads text of the program's that may not be there. A signal can come halfway through setenv, when
 * the environment has been freed; and exec answers a bad pointer with EFAULT. Context: anywhere. */
#ifndef CRT_SAFE_READ_H
#define CRT_SAFE_READ_H

#include "libmcount/base/text.h"

/* Adds the string to `text`, as far as it can be read. */
void safe_read_string(struct text *text, const char *string);

/* The value of a variable, for safe_read_string. NULL if it is missing, empty or cannot be read. */
const char *safe_read_variable(char *const *environment, const char *name);

#endif
