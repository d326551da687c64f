/* Hashing, for tables and fingerprints. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_HASH_H
#define LIBMCOUNT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash_mix(hash, ((const unsigned char *)data)[i]);
    return hash;
}

/* The size of an open-addressed index that `entries` leave at least half empty. */
static inline size_t hash_slots_for(size_t entries)
{
    size_t slots = 2;
    while (slots < 2 * entries)
        slots *= 2;
    return slots;
}

#endif
