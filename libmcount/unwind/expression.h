/* The DWARF expressions that unwind data has for linkage tables, realigned stacks and signal
 * frames. Branches are not among them, so each one ends. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_EXPRESSION_H
#define LIBMCOUNT_UNWIND_EXPRESSION_H

#include "libmcount/unwind/bytes.h"
#include "libmcount/unwind/probe.h"

/* `code` starts with the length. `value` is on the stack at first, and is set to the result. */
bool expression_evaluate(struct bytes code, const uintptr_t *registers, struct probe *probe,
                         uintptr_t *value);

#endif
