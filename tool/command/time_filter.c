#include "tool/command/time_filter.h"

#include "tool/base/amount.h"
#include "tool/base/duration.h"
#include "tool/model/moments.h"
#include "tool/model/time_axis.h"
#include "tool/report/remarks.h"

int64_t time_filter_least_ns(const struct time_filter *filter)
{
    int64_t ns = ABSENT;
    struct error error;
    if (filter->slower_than && !duration_read(filter->slower_than, &ns, &error))
        fatal("--slower-than %s: %s", filter->slower_than, error.cause);
    return ns;
}

static struct period range_of(const struct time_filter *filter)
{
    struct period range = {0, INT64_MAX};
    struct error error;
    if (filter->range && !duration_read_range(filter->range, &range.from, &range.to, &error))
        fatal("--range %s: %s", filter->range, error.cause);
    return range;
}

void time_filter_check(const struct time_filter *filter, bool needs_spans,
                       const struct profile *profile, const struct sample_type *type)
{
    const char *option = filter->range         ? "--range"
                         : filter->slower_than ? "--slower-than"
                                               : "--span";
    bool has_spans = false;
    bool has_times = false;
    time_filter_least_ns(filter);
    range_of(filter);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        has_spans |= tags_are_of_span(tags);
        has_times |= tags->time != ABSENT;
    }
    if (!has_times)
        fatal("%s: the profile has no timeline; record it with 'mcount run --timeline'", option);
    if (needs_spans && !has_spans)
        fatal("%s: " NO_SPANS_TEXT, filter->slower_than ? "--slower-than" : "--span");
    if (type && (type->is_arcs || type_about(type)->need == NEEDS_ALLOCATIONS))
        fatal("%s: '%s' is not recorded over time; try another --sample", option, type->name);
}

void time_filter_keep_range(const struct time_filter *filter, struct profile *profile)
{
    struct period range = range_of(filter);
    struct time_axis axis = time_axis_of(profile);
    int64_t length = axis.places[axis.list.count];
    time_axis_free(&axis);
    if (range.from >= length)
        fatal("--range %s: the timeline ends at %s", filter->range,
              amount_format((double)length, UNIT_NANOSECONDS).text);
    moments_keep_range(profile, range);
}

int64_t time_filter_keep_spans(const struct time_filter *filter, struct profile *profile,
                               const bool *is_named)
{
    int64_t least = time_filter_least_ns(filter);
    int64_t longest = ABSENT;
    bool *is_chosen = allocate(profile->samples.count, sizeof *is_chosen);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (!is_named[i])
            continue;
        longest = MAX(longest, tags->duration);
        is_chosen[i] = tags->duration > least;
    }
    moments_keep_spans(profile, is_chosen);
    free(is_chosen);
    return longest;
}
