#include "libmcount/table/sums.h"

#include "libmcount/base/pages.h"

#include <stdbool.h>

enum { FIRST_CAPACITY = 1024 };

/* The key's slot, or the free one where it belongs. */
static struct sum *slot_of(const struct sums *sums, uint64_t key)
{
    size_t at = (size_t)(key >> 32) & (sums->capacity - 1);
    while (sums->slots[at].key && sums->slots[at].key != key)
        at = (at + 1) & (sums->capacity - 1);
    return &sums->slots[at];
}

uint64_t *sums_find(const struct sums *sums, uint64_t key)
{
    struct sum *slot = sums->count ? slot_of(sums, key) : NULL;
    return slot && slot->key ? &slot->value : NULL;
}

static bool grow(struct sums *sums)
{
    struct sums larger = {NULL, sums->count, sums->capacity ? 2 * sums->capacity : FIRST_CAPACITY};
    larger.slots = pages_get(larger.capacity * sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t at = 0; at < sums->capacity; at++)
        if (sums->slots[at].key)
            *slot_of(&larger, sums->slots[at].key) = sums->slots[at];
    sums_free(sums);
    *sums = larger;
    return true;
}

uint64_t *sums_intern(struct sums *sums, uint64_t key)
{
    if (2 * sums->count >= sums->capacity && !grow(sums))
        return sums_find(sums, key);
    struct sum *slot = slot_of(sums, key);
    if (!slot->key) {
        *slot = (struct sum){key, 0};
        sums->count++;
    }
    return &slot->value;
}

void sums_clear(struct sums *sums)
{
    for (size_t at = 0; at < sums->capacity; at++)
        sums->slots[at].key = 0;
    sums->count = 0;
}

void sums_free(struct sums *sums)
{
    pages_put(sums->slots, sums->capacity * sizeof *sums->slots);
    *sums = (struct sums){0};
}
