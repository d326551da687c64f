/* How sure the figures of a sampled profile are. */
#ifndef TOOL_MODEL_SAMPLING_H
#define TOOL_MODEL_SAMPLING_H

#include "tool/model/profile.h"

/* False for rows such as [unknown] and [profiler], whose time is mostly read from clocks. */
bool sampling_covers(const struct profile *profile, struct stack stack);

/* The samples behind the CPU time, or ABSENT if the files do not say. After a filter it is their
 * share by weight. */
int64_t sampling_count(const struct profile *profile);

struct usage {
    int64_t user_ns, system_ns, page_faults; /* each may be ABSENT */
};

/* After a filter, the times are of the samples that are left, and the page faults are ABSENT. */
struct usage sampling_usage(const struct profile *profile);

/* By how many points a function's share may be off, 19 times in 20. There must be samples. */
double sampling_margin(const struct profile *profile);

/* Whether the tick alone took most of the samples. */
bool sampling_is_on_tick(const struct profile *profile);

/* Whether the program ran in step with the tick, and so got far too many or too few samples. */
bool sampling_is_in_step(const struct profile *profile);

/* Whether it ran in step, or the ticks often found a thread that never sleeps polling a clock. */
bool sampling_is_doubtful(const struct profile *profile);

/* What one sample weighs in `type`; 0 if that is not a sampled time. */
double sampling_sample_weight(const struct profile *profile, const struct sample_type *type);

/* What all the samples weigh in `type`, also those that a filter took out. At least 1. */
double sampling_unfiltered_total(const struct profile *profile, const struct sample_type *type);

/* How far `weight`, a part of the type's total, would vary between runs by sampling alone. */
double sampling_variance(const struct profile *profile, const struct sample_type *type,
                         int64_t weight);

#endif
