/* How far a profile's shares of CPU time can be trusted. */
#ifndef TOOL_REPORT_TRUST_H
#define TOOL_REPORT_TRUST_H

#include "tool/report/remark.h"

/* Returns, for free(), what to say of a profile for which sampling_is_doubtful() holds. */
char *trust_warning(const struct profile *profile) __attribute__((returns_nonnull));

/* For CPU time, adds that warning, or the number of samples and their margin. Then says why the
 * clock was the tick, where that is worth knowing. */
void remarks_add_sampling(remarks *list, const struct remark_subject *subject);

#endif
