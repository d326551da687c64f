/* Taking samples and frames out of a profile. */
#ifndef TOOL_MODEL_NARROW_H
#define TOOL_MODEL_NARROW_H

#include "tool/model/profile.h"

/* Keeps the samples for which `is_kept` is true, less the frames for which `is_hidden` is. Either
 * may be NULL. A stack that loses every frame becomes [hidden]. Calls of a hidden function are
 * dropped, so that they do not count as calls of its caller. Samples, stacks and tags get new
 * numbers, so no file may be added afterwards. */
void profile_narrow(struct profile *profile, const bool *is_kept, const bool *is_hidden);

/* Hides frames in the same way, and returns the samples as they were. Give those to
 * profile_unhide(), which puts them back, or else to profile_free(). */
struct profile *profile_hide(struct profile *profile, const bool *is_hidden);
void profile_unhide(struct profile *profile, struct profile *old);

#endif
