/* Taking samples and frames out of a profile. */
#ifndef TOOL_MODEL_NARROW_H
#define TOOL_MODEL_NARROW_H

#include "tool/model/profile.h"

/* Keeps the samples for which `is_kept` is true, less the frames for which `is_hidden` is. Either
 * may be NULL. A stack that loses every frame becomes [hidden]. Calls of a hidden function are
 * dropped, so that they do not count as calls of its caller. Samples, stacks and tags get new
 * numbers, so no file may be added afterwards. */
void profile_narrow(struct profile *profile, const bool *is_kept, const bool *is_hidden);

#endif
