#include "tool/export/events.h"

#include "tool/model/waits.h"

static int in_order(const void *left, const void *right)
{
    const struct event *a = left;
    const struct event *b = right;
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    /* As unsigned, ABSENT comes last. */
    if (a->time != b->time)
        return COMPARE((uint64_t)a->time, (uint64_t)b->time);
    return COMPARE(a->sample, b->sample);
}

event_list events_of(const struct profile *profile, const struct sample_type *type,
                     const struct threads *threads)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    event_list events = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint32_t number = profile->samples.items[i].tags;
        const struct tags *tags = profile_tags(profile, number);
        struct event event = {threads->of_tags[number],
                              tags->time < 0 ? ABSENT : tags->time - threads->start,
                              type->values[i], wait ? wait->values[i] : 0, i};
        if (event.weight || ((tags->is_marker || event.waited) && event.time != ABSENT))
            ARRAY_ADD(events, event);
    }
    sort(events.items, events.count, sizeof *events.items, in_order);
    return events;
}

size_t events_in_thread(const event_list *events, size_t first)
{
    size_t end = first;
    while (end < events->count && events->items[end].thread == events->items[first].thread)
        end++;
    return end - first;
}

char *events_wait_name(const struct profile *profile, size_t sample)
{
    return format_string("Wait: %s", waits_cause(profile, sample));
}

const char *events_wait_caller(const struct profile *profile, size_t sample)
{
    uint32_t function = waits_caller(profile, profile->samples.items[sample].stack);
    return profile->functions.items[function].name;
}
