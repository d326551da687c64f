/* How far a profile's shares of CPU time can be trusted. */
#ifndef TOOL_REPORT_TRUST_H
#define TOOL_REPORT_TRUST_H

#include "tool/report/headline.h"

/* Returns, for free(), what to say of a profile for which sampling_is_doubtful() holds. */
char *trust_warning(const struct profile *profile) __attribute__((returns_nonnull));

/* For CPU time, adds a line with that warning, or with the number of samples and their margin. Then
 * adds one that says why the clock was the tick, where that is worth knowing. Returns whether the
 * first is a warning. */
bool notes_add_sampling(notes *list, const struct profile *profile, const struct sample_type *type);

#endif
