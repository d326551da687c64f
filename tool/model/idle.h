/* Which threads had nothing to do. */
#ifndef TOOL_MODEL_IDLE_H
#define TOOL_MODEL_IDLE_H

#include "tool/model/profile.h"

/* Decides it from the samples that the profile has now, unless that has been done. Filters call it
 * first, so that what they take away makes no thread idle. */
void idle_decide(struct profile *profile);

/* Whether the thread hardly ran, and waited for work in one function for most of the run. One that
 * waited for a lock, or held one that others wanted, is not idle. Call idle_decide() first. */
bool idle_has(const struct profile *profile, const struct tags *tags);

#endif
