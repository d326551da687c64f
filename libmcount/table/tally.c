#include "libmcount/table/tally.h"

#include "libmcount/base/pages.h"

enum { FIRST_CAPACITY = 4096, SHORT_RUN = 12 };

/* Without a branch, as the answer is hard to predict. */
static inline bool precedes(const struct gmon_count *a, const struct gmon_count *b)
{
    return (a->to < b->to) | ((a->to == b->to) & (a->from < b->from));
}

static inline void swap(struct gmon_count *a, struct gmon_count *b)
{
    struct gmon_count kept = *a;
    *a = *b;
    *b = kept;
}

/* Moves the entries before `pivot`, or those up to it, to the front, and returns their number. */
static inline size_t partition(struct gmon_count *entries, size_t length, struct gmon_count pivot,
                               bool with_equals)
{
    size_t lower = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_lower =
            with_equals ? !precedes(&pivot, &entries[i]) : precedes(&entries[i], &pivot);
        swap(&entries[i], &entries[lower]);
        lower += is_lower;
    }
    return lower;
}

/* Quicksort, as qsort may allocate. It recurses into the shorter part, to stay shallow. */
static void sort(struct gmon_count *entries, size_t length, uint64_t *random)
{
    while (length > SHORT_RUN) {
        *random = *random * UINT64_C(0xd1342543de82ef95) + 1;
        struct gmon_count pivot = entries[(size_t)(*random >> 32) % length];
        size_t lower = partition(entries, length, pivot, false);
        if (lower > length / 2) {
            sort(entries + lower, length - lower, random);
            length = lower;
            continue;
        }
        if (lower == 0) /* the pivot is the least: its equals are in place once they are in front */
            lower = partition(entries, length, pivot, true);
        else
            sort(entries, lower, random);
        entries += lower;
        length -= lower;
    }
    for (size_t i = 1; i < length; i++)
        for (size_t j = i; j > 0 && precedes(&entries[j], &entries[j - 1]); j--)
            swap(&entries[j], &entries[j - 1]);
}

void tally_sort(struct tally *tally)
{
    if (tally->sorted == tally->length)
        return;
    struct gmon_count *entries = tally->entries;
    uint64_t random = 0;
    sort(entries, tally->length, &random);

    size_t last = 0;
    for (size_t i = 1; i < tally->length; i++) {
        if (precedes(&entries[last], &entries[i]))
            entries[++last] = entries[i];
        else
            entries[last].count += entries[i].count;
    }
    tally->sorted = tally->length = last + 1;
}

void tally_reserve(struct tally *tally)
{
    if (!tally->entries && (tally->entries = pages_get(FIRST_CAPACITY * sizeof *tally->entries)))
        tally->capacity = FIRST_CAPACITY;
}

static bool grow(struct tally *tally, size_t factor)
{
    size_t bytes = tally->capacity * sizeof *tally->entries;
    struct gmon_count *entries =
        bytes <= SIZE_MAX / factor ? pages_grow(tally->entries, bytes, factor * bytes) : NULL;
    if (entries) {
        tally->entries = entries;
        tally->capacity *= factor;
    }
    return entries;
}

/* A sort that finds few duplicates is wasted, so the next one is put off for longer. */
static void make_room(struct tally *tally)
{
    tally_reserve(tally);
    tally_sort(tally);
    if (tally->length > tally->capacity / 4 * 3 && grow(tally, 8))
        return;
    if (tally->length > tally->capacity / 2)
        grow(tally, 2);
}

/* Adds to the pair's entry among the sorted ones, if it has one. */
static bool add_to_sorted(struct tally *tally, const struct gmon_count *entry)
{
    for (size_t low = 0, high = tally->sorted; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (precedes(&tally->entries[middle], entry)) {
            low = middle + 1;
        } else if (precedes(entry, &tally->entries[middle])) {
            high = middle;
        } else {
            tally->entries[middle].count += entry->count;
            return true;
        }
    }
    return false;
}

bool tally_add(struct tally *tally, uintptr_t from, uintptr_t to, uint64_t count)
{
    struct gmon_count entry = {.from = from, .to = to, .count = count};
    if (tally->length == tally->capacity)
        make_room(tally);
    if (tally->length == tally->capacity)
        return add_to_sorted(tally, &entry);
    tally->entries[tally->length++] = entry;
    return true;
}

void tally_clear(struct tally *tally)
{
    tally->sorted = tally->length = 0;
}
