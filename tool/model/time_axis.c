#include "tool/model/time_axis.h"

#include "tool/base/amount.h"

/* Where the profile does not say when it began, that is when its first sample's time did. */
struct timeline timeline_of(const struct profile *profile)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    int64_t start = profile->start_ns > 0 ? profile->start_ns : INT64_MAX;
    int64_t end = ABSENT;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (tags->time < 0)
            continue;
        int64_t from = tags->time;
        if (profile->start_ns <= 0)
            from -= MAX(cpu ? cpu->values[i] : 0, wait ? wait->values[i] : 0);
        int64_t to = tags->time;
        amount_add(&to, tags->duration > 0 ? tags->duration : 0);
        start = from < start ? from : start;
        end = to > end ? to : end;
    }
    for (size_t i = 0; i < profile->footprints.count; i++) {
        const struct footprint *footprint = &profile->footprints.items[i];
        for (size_t at = 0; at < footprint->sizes.count; at++) {
            int64_t time = footprint->sizes.items[at].time;
            start = time < start ? time : start;
            end = time > end ? time : end;
        }
    }
    start = start < 0 || start == INT64_MAX ? 0 : start;
    return (struct timeline){start, end == ABSENT ? ABSENT : end - start};
}

static void widen(struct period *period, int64_t from, int64_t to)
{
    period->from = from < period->from ? from : period->from;
    period->to = to > period->to ? to : period->to;
}

/* A sample that weighs N nanoseconds covers the N nanoseconds before its time. */
static struct period period_of_sample(const struct profile *profile, size_t sample, int64_t start)
{
    const struct tags *tags = profile_tags(profile, profile->samples.items[sample].tags);
    struct period period = {tags->time, tags->time};
    amount_add(&period.to, tags->duration > 0 ? tags->duration : 0);
    for (size_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        if (type->values[sample] > 0 && amount_seconds_in(type->unit) == 1e-9)
            widen(&period, tags->time - type->values[sample], tags->time);
    }
    period.from = period.from < start ? start : period.from;
    return period;
}

/* From the first event of each process to its last. */
static periods periods_with_events(const struct profile *profile, struct timeline timeline)
{
    const struct period none = {INT64_MAX, 0};
    struct keys processes = {0};
    periods lives = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (tags->time < 0)
            continue;
        uint32_t number =
            keys_add(&processes, (int64_t[]){tags->pid, tags->rank}, 2 * sizeof tags->pid);
        while (number >= lives.count)
            ARRAY_ADD(lives, none);
        struct period period = period_of_sample(profile, i, timeline.start);
        widen(&lives.items[number], period.from, period.to);
    }
    for (size_t i = 0; i < profile->footprints.count; i++) {
        const struct footprint *footprint = &profile->footprints.items[i];
        struct period life = none;
        for (size_t at = 0; at < footprint->sizes.count; at++)
            widen(&life, footprint->sizes.items[at].time, footprint->sizes.items[at].time);
        if (footprint->sizes.count > 0)
            ARRAY_ADD(lives, life);
    }
    periods set = {0};
    for (size_t i = 0; i < lives.count; i++)
        periods_add(&set, lives.items[i]);
    free(lives.items);
    keys_free(&processes);
    return set;
}

/* A merged file has only the start of its first run and the sum of the durations. If there are
 * events after that supposed end, only the events show when the runs were. */
static periods periods_to_show(const struct profile *profile, struct timeline timeline)
{
    periods set = periods_with_events(profile, timeline);
    const periods *recordings = &profile->recordings;
    struct period first = {timeline.start, timeline.start};
    if (recordings->count == 0) {
        amount_add(&first.to,
                   timeline.length > profile->duration_ns ? timeline.length : profile->duration_ns);
    } else if (set.count > 0 && set.items[set.count - 1].from > profile->end_ns) {
        first.to = set.items[0].from;
    } else {
        for (size_t i = 0; i < recordings->count; i++)
            periods_add(&set, recordings->items[i]);
    }
    periods_add(&set, first);
    return set;
}

struct time_axis time_axis_of(const struct profile *profile)
{
    periods list = periods_to_show(profile, timeline_of(profile));
    int64_t *places = allocate(list.count + 1, sizeof *places);
    for (size_t i = 0; i < list.count; i++)
        places[i + 1] = places[i] + (list.items[i].to - list.items[i].from);
    return (struct time_axis){list, places};
}

void time_axis_free(struct time_axis *axis)
{
    free(axis->list.items);
    free(axis->places);
}

int64_t time_axis_place(const struct time_axis *axis, int64_t time)
{
    if (time < 0)
        return ABSENT;
    size_t low = 0;
    for (size_t high = axis->list.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(axis->list.items[middle].from <= time ? &low : &high) = middle;
    }
    return axis->places[low] + (time - axis->list.items[low].from);
}
