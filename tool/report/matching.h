/* Finds the functions of one profile in another. Files, lines, parameters and the names of modules
 * all change from one version to the next, so only the name has to agree. The rest decides among
 * functions that share a name. */
#ifndef TOOL_REPORT_MATCHING_H
#define TOOL_REPORT_MATCHING_H

#include "tool/model/profile.h"

enum side { OLD, NEW, SIDES };

struct match {
    const struct function *function; /* as NEW has it, if it does */
    const char *module;              /* its file name */
    int64_t weights[SIDES];          /* self */
    uint32_t origins[SIDES];         /* for matching.c */
};

typedef ARRAY(struct match) matches;

/* Returns each function once, with its self weights. One that a profile lacks has 0 there.
 * `numbers` gets, for free(), the place in the result of each function of each profile that is in a
 * stack with weight. */
matches matching_functions(const struct profile *const profiles[SIDES],
                           const struct sample_type *const types[SIDES], uint32_t *numbers[SIDES]);

#endif
