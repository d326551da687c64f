/* The functions of a profile as its source has them: each one joined with its clones. */
#ifndef TOOL_REPORT_ORIGINALS_H
#define TOOL_REPORT_ORIGINALS_H

#include "tool/model/profile.h"

#define NO_ORIGINAL UINT32_MAX

/* Its strings are interned, so those of two profiles can be compared by their pointers. */
struct original {
    const struct function *function; /* itself, or else one of its clones */
    const char *name;                /* that of `function`, but with no suffix if it is several */
    const char *stem, *symbol; /* the name and the system name, as any build would have them */
    const char *order;         /* the stem with its ordinals, which sorts siblings */
    const char *exact;         /* the symbol with any hash in it, unless it has ordinals */
    const char *module;        /* its file name */
    bool is_unordered;         /* its ordinal is a hash, and it has no line */
    double weight, calls;      /* its own, in one run */
    uint64_t callees;          /* a hash of the stems of what it calls; 0 if it calls nothing */
};

typedef ARRAY(struct original) originals;

/* Adds to `list` those that have a part in any sample type. Returns, for free(), each function's
 * place in the list, or NO_ORIGINAL. */
uint32_t *originals_add(originals *list, struct keys *strings, const struct profile *profile,
                        const struct sample_type *type) __attribute__((returns_nonnull));

#endif
