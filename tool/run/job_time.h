/* Makes a run's total CPU time equal to what the kernel measured for the whole job. */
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

/* Adds the CPU time that the run's files lack: as [exit] up to what its processes can have taken to
 * exit, and the rest as [unknown]. Does nothing if a process left out time on purpose. */
void job_time_add_rest(struct profile *profile, const struct totals *before,
                       const struct ending *ending);

#endif
