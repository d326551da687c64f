/* The DWARF expressions that unwind data has for linkage tables, signal frames, and stacks that are
 * realigned or hold scalable vectors. One that runs too long fails. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_EXPRESSION_H
#define LIBMCOUNT_UNWIND_EXPRESSION_H

#include "libmcount/unwind/bytes.h"
#include "libmcount/unwind/probe.h"

/* `code` starts with the length. `value` is on the stack at first, and is set to the result. */
bool expression_evaluate(struct bytes code, const uintptr_t *registers, struct probe *probe,
                         uintptr_t *value);

#endif
