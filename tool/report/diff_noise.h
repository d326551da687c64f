/* How far two weights, one of each profile, may differ although the program is the same. */
#ifndef TOOL_REPORT_DIFF_NOISE_H
#define TOOL_REPORT_DIFF_NOISE_H

#include "tool/model/runs.h"
#include "tool/report/diff.h"

/* Noise exceeds this many standard deviations, in a given direction, once in 200 times. */
#define DIFF_DEVIATIONS 2.6

/* By the chance of sampling. 0 if they are exact. */
double diff_margin(const struct diff *diff, const int64_t weights[SIDES]);

/* By that, and by their variances from run to run. */
double diff_margin_of_runs(const struct diff *diff, const int64_t weights[SIDES],
                           const double spreads[SIDES]);

/* The growth that a gate allows in a function's own weight, which takes in the machine's noise. */
double diff_margin_of_function(const struct diff *diff, const int64_t weights[SIDES],
                               const struct variation variations[SIDES]);

#endif
