#include "tool/model/footprint.h"

#include "tool/base/amount.h"
#include "tool/model/build.h"

static uint32_t number_of(struct profile *profile, int64_t pid, int64_t rank)
{
    uint32_t number = keys_add(&profile->footprint_keys, (int64_t[]){pid, rank}, 2 * sizeof pid);
    if (number == profile->footprints.count)
        ARRAY_ADD(profile->footprints,
                  (struct footprint){.pid = pid, .rank = rank, .peak_resident = ABSENT});
    return number;
}

void footprint_add_resident(struct profile *profile, int64_t pid, int64_t bytes)
{
    uint32_t number = number_of(profile, pid, ABSENT);
    struct footprint *footprint = &profile->footprints.items[number];
    if (bytes > footprint->peak_resident)
        footprint->peak_resident = bytes;
}

void footprint_add_size(struct profile *profile, const struct tags *tags, int64_t bytes)
{
    uint32_t number = number_of(profile, tags->pid, tags->rank);
    ARRAY_ADD(profile->footprints.items[number].sizes, (struct heap_size){tags->time, bytes});
}

static struct footprint *owner_of(struct profile *profile, size_t sample)
{
    const struct tags *tags = profile_tags(profile, profile->samples.items[sample].tags);
    uint32_t number = number_of(profile, tags->pid, tags->rank);
    return &profile->footprints.items[number];
}

static void drop_peak(struct footprint *footprint, struct sample_type *type)
{
    for (size_t i = 0; i < footprint->peak_samples.count; i++) {
        int64_t *value = &type->values[footprint->peak_samples.items[i]];
        type->total -= *value < type->total ? *value : type->total;
        *value = 0;
    }
    footprint->peak_samples.count = 0;
    footprint->peak_heap = 0;
}

void footprint_add_peaks(struct profile *profile, size_t type, const struct peak_part *parts,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        amount_add(&owner_of(profile, parts[i].sample)->offered, parts[i].bytes);
    for (size_t i = 0; i < count; i++) {
        struct footprint *owner = owner_of(profile, parts[i].sample);
        if (owner->offered > owner->peak_heap && owner->pid != ABSENT)
            drop_peak(owner, &profile->types.items[type]);
    }
    for (size_t i = 0; i < count; i++) {
        struct footprint *owner = owner_of(profile, parts[i].sample);
        if (owner->offered <= owner->peak_heap && owner->pid != ABSENT)
            continue;
        profile_add_weight(profile, parts[i].sample, type, parts[i].bytes);
        amount_add(&owner->peak_heap, parts[i].bytes);
        ARRAY_ADD(owner->peak_samples, parts[i].sample);
    }
    for (size_t i = 0; i < count; i++)
        owner_of(profile, parts[i].sample)->offered = 0;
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
        if (footprint->peak_heap > peaks.heap)
            peaks.heap = footprint->peak_heap;
        if (footprint->peak_resident > peaks.resident)
            peaks.resident = footprint->peak_resident;
    }
    free(shown.items);
    return peaks;
}
