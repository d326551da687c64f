/* Reads the program's strings through pointers that may be invalid. A signal can arrive halfway
 * through setenv, and exec must answer a bad pointer with EFAULT. Context: anywhere. */
#ifndef CRT_SAFE_READ_H
#define CRT_SAFE_READ_H

#include "libmcount/base/text.h"

/* Adds the string to `text`, as far as it can be read. */
void safe_read_string(struct text *text, const char *string);

/* The value of a variable, for safe_read_string. NULL if it is missing, empty or cannot be read. */
const char *safe_read_variable(char *const *environment, const char *name);

#endif
