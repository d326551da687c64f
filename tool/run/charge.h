/* Makes the total of a run what the kernel charged the whole job. */
#ifndef TOOL_RUN_CHARGE_H
#define TOOL_RUN_CHARGE_H

#include "tool/model/profile.h"
#include "tool/run/child.h"

/* What a profile holds, before the files of a run are added to it. */
struct standing {
    int64_t cpu_ns, kernel_ns, processes, missing;
    struct sampling sampling;
};

struct standing charge_standing(const struct profile *profile);

/* Adds the CPU time that the run's files lack. That is [exit] as far as ending its processes can
 * explain it, and otherwise [unknown]. Does nothing if a process left out time on purpose. */
void charge_rest(struct profile *profile, const struct standing *before,
                 const struct ending *ending);

#endif
