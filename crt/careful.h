/* Reads text of the program's that may not be there. A signal can come halfway through setenv, when
 * the environment has been freed; and exec answers a bad pointer with EFAULT. Context: anywhere. */
#ifndef CRT_CAREFUL_H
#define CRT_CAREFUL_H

#include "libmcount/base/text.h"

/* Adds the string to `text`, as far as it can be read. */
void careful_add(struct text *text, const char *string);

/* The value of a variable, for careful_add. NULL if it is missing, empty or cannot be read. */
const char *careful_variable(char *const *environment, const char *name);

#endif
