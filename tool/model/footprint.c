#include "tool/model/footprint.h"

#include "tool/base/amount.h"
#include "tool/model/build.h"

static struct footprint *footprint_of(struct profile *profile, int64_t pid, int64_t rank)
{
    uint32_t number = keys_add(&profile->footprint_keys, (int64_t[]){pid, rank}, 2 * sizeof pid);
    if (number == profile->footprints.count)
        ARRAY_ADD(profile->footprints,
                  (struct footprint){.pid = pid, .rank = rank, .peak_resident = ABSENT});
    return &profile->footprints.items[number];
}

void footprint_add_resident(struct profile *profile, int64_t pid, int64_t bytes)
{
    struct footprint *footprint = footprint_of(profile, pid, ABSENT);
    footprint->peak_resident = MAX(footprint->peak_resident, bytes);
}

void footprint_add_size(struct profile *profile, const struct tags *tags, int64_t bytes)
{
    struct footprint *footprint = footprint_of(profile, tags->pid, tags->rank);
    ARRAY_ADD(footprint->sizes, (struct heap_size){tags->time, bytes});
}

static struct footprint *owner_of(struct profile *profile, size_t sample)
{
    const struct tags *tags = profile_tags(profile, profile->samples.items[sample].tags);
    return footprint_of(profile, tags->pid, tags->rank);
}

static void add_part(struct profile *profile, memory_parts *added, struct memory_part part)
{
    profile_add_weight(profile, part.sample, part.type, part.amount);
    if (part.amount > 0)
        ARRAY_ADD(*added, part);
}

static void remove_parts(struct profile *profile, memory_parts *added)
{
    for (size_t i = 0; i < added->count; i++) {
        struct sample_type *type = &profile->types.items[added->items[i].type];
        int64_t *value = &type->values[added->items[i].sample];
        int64_t amount = MIN(added->items[i].amount, *value);
        type->total -= MIN(amount, type->total);
        *value -= amount;
    }
    added->count = 0;
}

void footprint_add_peaks(struct profile *profile, const memory_parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        amount_add(&owner_of(profile, parts->items[i].sample)->new_peak, parts->items[i].amount);
    for (size_t i = 0; i < parts->count; i++) {
        struct footprint *owner = owner_of(profile, parts->items[i].sample);
        if (owner->new_peak > owner->peak_heap && owner->pid != ABSENT) {
            remove_parts(profile, &owner->peak_parts);
            owner->peak_heap = 0;
        }
    }
    for (size_t i = 0; i < parts->count; i++) {
        struct footprint *owner = owner_of(profile, parts->items[i].sample);
        if (owner->new_peak <= owner->peak_heap && owner->pid != ABSENT)
            continue;
        add_part(profile, &owner->peak_parts, parts->items[i]);
        amount_add(&owner->peak_heap, parts->items[i].amount);
    }
    for (size_t i = 0; i < parts->count; i++)
        owner_of(profile, parts->items[i].sample)->new_peak = 0;
}

void footprint_add_in_use(struct profile *profile, const memory_parts *parts, int64_t end_ns,
                          bool is_partial)
{
    bool can_replace = profile->has_windows && end_ns > 0;
    for (size_t i = 0; can_replace && i < parts->count; i++) {
        struct footprint *owner = owner_of(profile, parts->items[i].sample);
        if (owner->pid != ABSENT && end_ns >= owner->in_use_ns) {
            remove_parts(profile, &owner->in_use_parts);
            owner->in_use_ns = end_ns;
        }
    }
    for (size_t i = 0; i < parts->count; i++) {
        struct footprint *owner = owner_of(profile, parts->items[i].sample);
        struct memory_part part = parts->items[i];
        if (!can_replace || !is_partial)
            profile_add_weight(profile, part.sample, part.type, part.amount);
        else if (end_ns >= owner->in_use_ns)
            add_part(profile, &owner->in_use_parts, part);
    }
}

footprints footprints_shown(const struct profile *profile)
{
    struct keys pids = {0};
    for (size_t i = 0; profile->footprints.count > 0 && i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (sample->stack != EMPTY_STACK)
            keys_add(&pids, &profile_tags(profile, sample->tags)->pid, sizeof(int64_t));
    }
    size_t with_samples = pids.list.count;
    footprints shown = {0};
    for (size_t i = 0; i < profile->footprints.count; i++) {
        const struct footprint *footprint = &profile->footprints.items[i];
        if (!with_samples || keys_add(&pids, &footprint->pid, sizeof(int64_t)) < with_samples)
            ARRAY_ADD(shown, footprint);
    }
    keys_free(&pids);
    return shown;
}

struct peaks footprint_peaks(const struct profile *profile)
{
    struct peaks peaks = {.resident = ABSENT};
    footprints shown = footprints_shown(profile);
    for (size_t i = 0; i < shown.count; i++) {
        const struct footprint *footprint = shown.items[i];
        peaks.heap_count += footprint->peak_heap > 0;
        peaks.heap = MAX(peaks.heap, footprint->peak_heap);
        peaks.resident = MAX(peaks.resident, footprint->peak_resident);
    }
    free(shown.items);
    return peaks;
}
