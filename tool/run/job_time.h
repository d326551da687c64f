/* Makes the total of a run what the kernel charged the whole job. */
#ifndef TOOL_RUN_JOB_TIME_H
#define TOOL_RUN_JOB_TIME_H

#include "tool/model/profile.h"
#include "tool/run/child.h"

/* What a profile holds, before the files of a run are added to it. */
struct totals {
    int64_t cpu_ns, kernel_ns, processes, missing;
    struct sampling sampling;
};

struct totals job_time_totals(const struct profile *profile);

/* Adds the CPU time that the run's files lack. That is [exit] as far as ending its processes can
 * explain it, and otherwise [unknown]. Does nothing if a process left out time on purpose. */
void job_time_add_rest(struct profile *profile, const struct totals *before,
                       const struct ending *ending);

#endif
