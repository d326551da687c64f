/* Sums on amounts of time, without floating point. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_ARITHMETIC_H
#define LIBMCOUNT_BASE_ARITHMETIC_H

#include <stdint.h>

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t greatest(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The difference, or 0 if that would be negative. */
static inline uint64_t excess(uint64_t value, uint64_t over)
{
    return value > over ? value - over : 0;
}

static inline uint64_t positive_part(int64_t value)
{
    return value > 0 ? (uint64_t)value : 0;
}

/* A scale is a factor, in units of 1/SCALE_OF_ONE. */
enum { SCALE_BITS = 24, SCALE_OF_ONE = 1 << SCALE_BITS };

static inline uint64_t scaled(uint64_t value, uint64_t scale)
{
    return (value >> SCALE_BITS) * scale + (value % SCALE_OF_ONE * scale >> SCALE_BITS);
}

/* `part` is less than 2^(64 - SCALE_BITS) times `all`. */
static inline uint64_t scale_between(uint64_t part, uint64_t all)
{
    for (; part >> (64 - SCALE_BITS); all >>= 1)
        part >>= 1;
    return (part << SCALE_BITS) / (all ? all : 1);
}

#endif
