/* The filters that need a timeline. */
#ifndef TOOL_COMMAND_TIME_FILTER_H
#define TOOL_COMMAND_TIME_FILTER_H

#include "tool/model/profile.h"

struct time_filter {
    const char *range, *slower_than; /* as typed, or NULL */
};

/* Is fatal if a value is bad, or the profile lacks what the filter needs. `type` may be NULL. */
void time_filter_check(const struct time_filter *filter, bool needs_spans,
                       const struct profile *profile, const struct sample_type *type);

void time_filter_keep_range(const struct time_filter *filter, struct profile *profile);

/* `is_named` says by sample which spans are wanted, if they are slow enough. Returns how long the
 * longest of those took, or ABSENT. */
int64_t time_filter_keep_spans(const struct time_filter *filter, struct profile *profile,
                               const bool *is_named);

/* The value of --slower-than, or ABSENT. */
int64_t time_filter_least_ns(const struct time_filter *filter);

#endif
