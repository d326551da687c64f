/* A function's name without the parts that differ from one build to the next. */
#ifndef TOOL_REPORT_STEMS_H
#define TOOL_REPORT_STEMS_H

#include "tool/model/profile.h"

enum {
    STEM_CLONE = 1,   /* marks a copy or a part of a function: ".isra.0", ".part.1", ".cold" */
    STEM_PRIVATE = 2, /* keeps apart the statics of two source files: ".llvm.4711" */
    STEM_ORDINAL = 4, /* counts siblings: the number in "{lambda()#2}", "$_1" or "._omp_fn.0" */
    STEM_ALL = STEM_CLONE | STEM_PRIVATE | STEM_ORDINAL,
};

/* These return the name or the system name without those kinds of parts, interned in `strings`. */
const char *stem_of_name(struct keys *strings, const struct function *function, unsigned kinds)
    __attribute__((returns_nonnull));
const char *stem_of_symbol(struct keys *strings, const char *system_name, unsigned kinds)
    __attribute__((returns_nonnull));

#endif
