/* A growing map from a fingerprint to a sum. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_SUMS_H
#define LIBMCOUNT_TABLE_SUMS_H

#include <stddef.h>
#include <stdint.h>

/* Zero is an empty map. */
struct sums {
    struct sum {
        uint64_t key, value;
    } * slots;
    size_t count, capacity;
};

/* Keys are hashes already, and are never 0. A returned pointer is valid until a key is added. */

/* NULL if the key is not there. */
uint64_t *sums_find(const struct sums *sums, uint64_t key);

/* A new key starts at 0. NULL when memory is exhausted, and the map stands as it was. */
uint64_t *sums_intern(struct sums *sums, uint64_t key);

/* The first keeps the memory, and the second gives it back. */
void sums_clear(struct sums *sums);
void sums_free(struct sums *sums);

#endif
