/* Makes the total of a run what the kernel charged the whole job. */
#ifndef TOOL_RUN_CHARGE_H
#define TOOL_RUN_CHARGE_H

#include "tool/model/profile.h"
#include "tool/run/child.h"

/* Adds, as [unknown], the job's CPU time that its processes' files lack: that of loading and
 * ending, and of processes that left no file. Does nothing if a process left out time on purpose.
 */
void charge_rest(struct profile *profile, const struct ending *ending);

#endif
