/* A profile summed by function, and by caller and callee. */
#ifndef TOOL_MODEL_SUMMARY_H
#define TOOL_MODEL_SUMMARY_H

#include "tool/model/profile.h"

struct cost {
    int64_t self;  /* the weight of the stacks that end here */
    int64_t total; /* of those that pass through, once each however deep the recursion */
    int64_t calls; /* exact; 0 for a function without the hook */
};

/* Neighbours in a stack. An inlined function and a label count as callees, and have no calls. */
struct edge {
    uint32_t caller, callee; /* functions */
    int64_t weight;          /* of the stacks that have this pair, once each */
    int64_t calls;
};

struct summary {
    struct cost *functions;   /* by the function's number; all 0 for one that has no part */
    ARRAY(struct edge) edges; /* those with weight or calls */
};

/* Sums the weights of `type`, and the calls if the profile has any. For a type of arcs, a total is
 * the same as the self weight. */
struct summary summary_of(const struct profile *profile, const struct sample_type *type);
void summary_free(struct summary *summary);

/* The same costs for any grouping of frames, such as by line or module. `group_of` gives a number
 * below `group_count` for each frame. Returns a cost for each group, for free(). */
struct cost *summary_by_group(const struct profile *profile, const struct sample_type *type,
                              const uint32_t *group_of, size_t group_count)
    __attribute__((returns_nonnull));

/* Returns, for free(), each stack's calls; all 0 if the profile has none. */
int64_t *summary_calls_by_stack(const struct profile *profile) __attribute__((returns_nonnull));

/* Whether the weights come with callers. Those from a gmon.out do not, so totals say little. */
bool summary_has_stacks(const struct profile *profile, const struct sample_type *type);

#endif
