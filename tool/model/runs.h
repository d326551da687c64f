/* A profile of a command that was run several times, by `mcount run --repeat`. */
#ifndef TOOL_MODEL_RUNS_H
#define TOOL_MODEL_RUNS_H

#include "tool/model/profile.h"

enum { MOST_RUNS = 1000000 };

/* At least 1. All that was recorded without --repeat counts as one run. */
int64_t runs_count(const struct profile *profile);

/* Makes each weight the mean of the runs, and fills in the types' spreads. With one run it does
 * nothing. Filter the profile first. */
void runs_average(struct profile *profile);

#endif
