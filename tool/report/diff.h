/* What differs between two profiles, which of that is more than noise, and what fails a gate. */
#ifndef TOOL_REPORT_DIFF_H
#define TOOL_REPORT_DIFF_H

#include "tool/report/matching.h"

/* In percent of the old total; negative for none. */
struct limits {
    double function, total;
};

struct change {
    const struct match *match; /* NULL for the whole profile */
    const char *display_name;  /* the name, with its place if other functions have the name too */
    /* The caller that accounts for most of the change, or "". */
    const char *caller, *caller_display_name;
    int64_t self[SIDES], total[SIDES];
    bool is_notable;  /* more than noise, and not just the result of one callee's change */
    bool is_over;     /* it grew past the limit, and so fails the gate */
    bool is_doubtful; /* over the limit, but within the margin */
};

/* A profile before the filters: the mean of its runs, and how they vary. */
struct whole {
    double weight, calls;
    double variance;
    double *deviations; /* as runs_deviations() gives them */
};

struct diff {
    struct profile *profiles[SIDES];
    const struct sample_type *types[SIDES]; /* of one unit */
    struct limits limits;
    const char *const *paths; /* of the two files */
    const char *filters;      /* the options that narrowed both, or NULL */
    struct change all;
    ARRAY(struct change) list; /* largest first, whether it grew or shrank */
    size_t over_count;         /* in the list */
    struct whole wholes[SIDES];
    struct matching matching;
    struct keys display_names;
};

/* Fills in the wholes, given the profiles and types. */
void diff_start(struct diff *diff);
void diff_free(struct diff *diff);

/* The row for the whole profile, before it is judged. */
struct change diff_of_totals(const struct sample_type *const types[SIDES]);

/* Whether the weights of either side are the mean of several runs. */
static inline bool diff_is_per_run(const struct diff *diff)
{
    return diff->profiles[OLD]->averaged || diff->profiles[NEW]->averaged;
}

static inline int64_t growth_of(const int64_t weights[SIDES])
{
    return weights[NEW] - weights[OLD];
}

#endif
