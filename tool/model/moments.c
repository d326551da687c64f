#include "tool/model/moments.h"

#include "tool/base/amount.h"
#include "tool/model/build.h"
#include "tool/model/narrow.h"
#include "tool/model/time_axis.h"
#include "tool/model/waits.h"

static const struct tags *tags_of(const struct profile *profile, size_t sample)
{
    return profile_tags(profile, profile->samples.items[sample].tags);
}

static int64_t end_of(const struct tags *tags)
{
    int64_t end = tags->time;
    amount_add(&end, MAX(tags->duration, 0));
    return end;
}

struct thread_period {
    uint32_t thread;
    struct period period;
};

static int by_thread_and_start(const void *left, const void *right)
{
    const struct thread_period *a = left;
    const struct thread_period *b = right;
    return a->thread != b->thread ? COMPARE(a->thread, b->thread)
                                  : COMPARE(a->period.from, b->period.from);
}

/* For a list whose periods do not overlap: 0 if one holds the wanted period's start. */
static int by_holding(const void *wanted, const void *item)
{
    const struct thread_period *a = wanted;
    const struct thread_period *b = item;
    int order = by_thread_and_start(a, b);
    return order > 0 && a->thread == b->thread && a->period.from <= b->period.to ? 0 : order;
}

static struct thread_period period_of(struct keys *threads, const struct tags *tags)
{
    struct thread_key key = thread_key_of(tags);
    return (struct thread_period){keys_add(threads, &key, sizeof key), {tags->time, end_of(tags)}};
}

/* A sample counts whole or not at all, by the moment at which it was taken. Its weight reaches back
 * before that, but a thread neither begins nor ends a span while it waits. */
void moments_keep_spans(struct profile *profile, const bool *is_chosen)
{
    struct keys threads = {0};
    struct thread_period *list = allocate(profile->samples.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        if (is_chosen[i])
            list[count++] = period_of(&threads, tags_of(profile, i));
    sort(list, count, sizeof *list, by_thread_and_start);
    size_t joined = 0;
    for (size_t i = 0; i < count; i++) {
        if (joined > 0 && by_holding(&list[i], &list[joined - 1]) == 0)
            list[joined - 1].period.to = MAX(list[joined - 1].period.to, list[i].period.to);
        else
            list[joined++] = list[i];
    }

    bool *is_kept = allocate(profile->samples.count, sizeof *is_kept);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct thread_period own = period_of(&threads, tags_of(profile, i));
        const struct thread_period *around = bsearch(&own, list, joined, sizeof own, by_holding);
        is_kept[i] = own.period.from != ABSENT && around && own.period.to <= around->period.to;
    }
    profile_narrow(profile, is_kept, NULL);
    free(is_kept);
    free(list);
    keys_free(&threads);
}

/* A wait may be long, so only the part of it that lies in the range counts. Any other sample counts
 * whole or not at all, by its moment. */
static int64_t weight_within(struct period range, int64_t time, int64_t waited, int64_t weight)
{
    if (waited > 0)
        return MAX(MIN(MIN(time, range.to) - MAX(time - waited, range.from), weight), 0);
    return time < range.from || time > range.to ? 0 : weight;
}

static int64_t value_of(const struct sample_type *type, size_t sample)
{
    return type ? type->values[sample] : 0;
}

/* A sample's weight is an estimate, so those of a thread may add up to more than the range lasts.
 * Then they all shrink alike. `blocking` is other threads' time, and a thread with no id may be
 * many. */
static void fit_threads(struct profile *profile, int64_t length)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    struct keys threads = {0};
    uint32_t *numbers = allocate(profile->samples.count, sizeof *numbers);
    int64_t *used = allocate(profile->samples.count, sizeof *used);
    for (size_t i = 0; i < profile->samples.count; i++) {
        numbers[i] = period_of(&threads, tags_of(profile, i)).thread;
        if (tags_of(profile, i)->tid != ABSENT && tags_of(profile, i)->time != ABSENT) {
            amount_add(&used[numbers[i]], value_of(cpu, i));
            amount_add(&used[numbers[i]], value_of(wait, i));
        }
    }
    for (size_t k = 0; k < profile->types.count; k++) {
        struct sample_type *type = &profile->types.items[k];
        for (size_t i = 0; type->id != TYPE_BLOCKING && i < profile->samples.count; i++)
            if (used[numbers[i]] > length)
                type->values[i] = (int64_t)((double)type->values[i] *
                                            ((double)length / (double)used[numbers[i]]));
    }
    free(used);
    free(numbers);
    keys_free(&threads);
}

void moments_keep_range(struct profile *profile, struct period range)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    struct time_axis axis = time_axis_of(profile);
    bool *is_kept = allocate(profile->samples.count, sizeof *is_kept);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = tags_of(profile, i);
        if (tags->time == ABSENT)
            continue;
        int64_t time = time_axis_place(&axis, tags->time);
        int64_t waited = value_of(wait, i);
        is_kept[i] =
            tags->is_marker && time <= range.to && range.from - time <= end_of(tags) - tags->time;
        for (size_t k = 0; k < profile->types.count; k++) {
            struct sample_type *type = &profile->types.items[k];
            type->values[i] = weight_within(range, time, waited, type->values[i]);
            is_kept[i] |= type->values[i] > 0;
        }
        if (is_kept[i] &&
            time > range.to) { /* so that what is left of a wait ends with the range */
            struct tags earlier = *tags;
            earlier.time -= time - range.to;
            profile->samples.items[i].tags = profile_add_tags(profile, &earlier);
        }
    }
    fit_threads(profile, range.to - range.from);
    profile_narrow(profile, is_kept, NULL);
    free(is_kept);
    time_axis_free(&axis);
}
