/* A function that another one jumps to returns to that one's caller, so the hook counts it at the
 * caller's call site. The call instruction there shows which callee the site itself called. */
#ifndef TOOL_ANNOTATE_TAIL_CALLS_H
#define TOOL_ANNOTATE_TAIL_CALLS_H

#include "tool/symbol/symbolizer.h"

/* Returns, for free(), whether each stack is an arc that is known to be a tail call. That is not
 * known at an indirect call, or without the binary. */
bool *tail_calls_of(const struct profile *profile, struct symbolizer *symbolizer)
    __attribute__((returns_nonnull));

#endif
