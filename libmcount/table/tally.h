/* Collected counts by pair of addresses: a module's arcs, or its histogram. Duplicates are merged
 * whenever it fills, so its size follows the distinct pairs.
 * Context: anywhere, one thread at a time for all tallies. */
#ifndef LIBMCOUNT_TABLE_TALLY_H
#define LIBMCOUNT_TABLE_TALLY_H

#include "gmon/gmon.h"

/* Zero is an empty tally. */
struct tally {
    struct gmon_count *entries;
    size_t length, capacity;
    size_t sorted; /* the length after the last sort */
};

/* Gets the first memory early, while there is some. */
void tally_reserve(struct tally *tally);

/* False when memory is exhausted, and the tally stands as it was. */
bool tally_add(struct tally *tally, uintptr_t from, uintptr_t to, uint64_t count);

/* Leaves one entry for each pair, in order of `to` and then `from`. Needs no memory. */
void tally_sort(struct tally *tally);

void tally_clear(struct tally *tally);

#endif
