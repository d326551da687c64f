/* Runs a helper, such as objdump, for its output. */
#ifndef TOOL_BASE_SUBPROCESS_H
#define TOOL_BASE_SUBPROCESS_H

#include "tool/base/message.h"

/* Returns its standard output, for free(); or NULL if it cannot be run or fails. `arguments` ends
 * with NULL. It speaks English, and has no debuginfod servers to ask. */
char *subprocess_output(const char *const *arguments, struct error *error);

#endif
