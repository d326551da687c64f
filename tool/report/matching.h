/* Finds the functions of one profile in another. docs/gate.md says which count as the same. */
#ifndef TOOL_REPORT_MATCHING_H
#define TOOL_REPORT_MATCHING_H

#include "tool/report/pairing.h"

/* A row of a comparison: one function with its clones, or several that the linker folded. */
struct match {
    struct function function; /* as NEW has it, if it does; its `module` means nothing */
    const char *module;       /* its file name */
};

struct matching {
    ARRAY(struct match) list;
    /* The place in `list` of each function of each profile that is in a stack with any weight. */
    uint32_t *numbers[SIDES];
    struct keys strings;
};

/* The weights in `types` decide where the names leave a choice. */
struct matching matching_of(struct profile *const profiles[SIDES],
                            const struct sample_type *const types[SIDES]);
void matching_free(struct matching *matching);

#endif
