#include "libmcount/table/tally.h"

#include "libmcount/base/pages.h"

enum { FIRST_CAPACITY = 4096, SHORT_RUN = 24, BUCKETS = 256 };

static bool precedes(const struct gmon_count *a, const struct gmon_count *b)
{
    return a->to != b->to ? a->to < b->to : a->from < b->from;
}

static void sort_short_run(struct gmon_count *entries, size_t length)
{
    for (size_t i = 1; i < length; i++) {
        struct gmon_count entry = entries[i];
        size_t place = i;
        for (; place > 0 && precedes(&entry, &entries[place - 1]); place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* The highest bits in which some entries differ. */
struct digit {
    bool of_from;
    unsigned shift;
};

static size_t bucket_of(const struct gmon_count *entry, struct digit digit)
{
    return ((digit.of_from ? entry->from : entry->to) >> digit.shift) % BUCKETS;
}

/* False if the entries are all of one pair. */
static bool choose_digit(const struct gmon_count *entries, size_t length, struct digit *digit)
{
    uintptr_t to_differs = 0;
    uintptr_t from_differs = 0;
    for (size_t i = 1; i < length; i++) {
        to_differs |= entries[i].to ^ entries[0].to;
        from_differs |= entries[i].from ^ entries[0].from;
    }
    uintptr_t differs = to_differs ? to_differs : from_differs;
    *digit = (struct digit){.of_from = !to_differs};
    while (differs >> digit->shift >= BUCKETS)
        digit->shift++;
    return differs != 0;
}

static void distribute(struct gmon_count *entries, size_t length, struct digit digit)
{
    static size_t next[BUCKETS], end[BUCKETS];
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        end[bucket] = 0;
    for (size_t i = 0; i < length; i++)
        end[bucket_of(&entries[i], digit)]++;
    for (size_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = total;
        end[bucket] = total += end[bucket];
    }
    /* Each swap puts one entry in its bucket. Sweeping on, instead of following the entry that came
     * back, lets the swaps overlap. */
    for (size_t left = length; left > 0;) {
        for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
            for (size_t i = next[bucket]; i < end[bucket]; i++, left--) {
                struct gmon_count entry = entries[i];
                struct gmon_count *home = &entries[next[bucket_of(&entry, digit)]++];
                entries[i] = *home;
                *home = entry;
            }
        }
    }
}

/* An in-place radix sort, as qsort may allocate. It recurses at most once per byte of a pair. */
static void sort(struct gmon_count *entries, size_t length)
{
    struct digit digit;
    if (length <= SHORT_RUN) {
        sort_short_run(entries, length);
    } else if (choose_digit(entries, length, &digit)) {
        distribute(entries, length, digit);
        for (size_t first = 0, end = 1; first < length; first = end++) {
            while (end < length &&
                   bucket_of(&entries[end], digit) == bucket_of(&entries[first], digit))
                end++;
            sort(entries + first, end - first);
        }
    }
}

void tally_sort(struct tally *tally)
{
    if (tally->sorted == tally->length)
        return;
    struct gmon_count *entries = tally->entries;
    sort(entries, tally->length);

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

/* A sort that finds few duplicates is wasted, so the next is then put off for long. */
static void make_room(struct tally *tally)
{
    tally_reserve(tally);
    tally_sort(tally);
    if (tally->length > tally->capacity / 4 * 3 &&
        grow(tally, tally->capacity == FIRST_CAPACITY ? 32 : 8))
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
