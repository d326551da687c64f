/* A profile of a command that was run several times, by `mcount run --repeat`. */
#ifndef TOOL_MODEL_RUNS_H
#define TOOL_MODEL_RUNS_H

#include "tool/model/profile.h"

enum { MOST_RUNS = 1000000 };

/* At least 1. All that was recorded without --repeat counts as one run. */
int64_t runs_count(const struct profile *profile);

/* Returns, for free(), by how much each run's total is above the mean. The first is for the samples
 * of no run. */
double *runs_deviations(const struct profile *profile, const struct sample_type *type)
    __attribute__((returns_nonnull));

/* How a weight varies from run to run. */
struct variation {
    double self, total; /* variances */
    double with_run;    /* the covariance of `self` with the deviations */
};

/* Returns, for free(), that of each group of functions, and after them that of the whole profile.
 * `group_of` gives a number below `count` for each function. With one run, all are 0. */
struct variation *runs_variations(const struct profile *profile, const struct sample_type *type,
                                  const uint32_t *group_of, size_t count, const double *deviations)
    __attribute__((returns_nonnull));

/* Makes each weight the mean of the runs. Filter the profile and find its variations first. */
void runs_average(struct profile *profile);

#endif
