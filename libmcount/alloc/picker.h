/* Picks the blocks to sample, by bytes and without bias. Points are laid along all the bytes that a
 * thread allocates, at random gaps around a mean, and a block stands for that mean for each point
 * in it. A block too large to be missed stands for itself. Context: one thread. */
#ifndef LIBMCOUNT_ALLOC_PICKER_H
#define LIBMCOUNT_ALLOC_PICKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero passes over nothing, and has yet to be seeded. */
struct picker {
    size_t left; /* the next point is this many bytes on */
    uint64_t random;
};

/* What a block stands for; both are 0 if it is not picked. */
struct pick {
    uint64_t objects, bytes;
};

/* True for nearly every block. Each other one goes to picker_weigh. */
static inline bool picker_passes(struct picker *picker, size_t size)
{
    if (size >= picker->left)
        return false;
    picker->left -= size;
    return true;
}

/* `seed` is not 0, and `mean` is from 1 to 2^30, the same every time. 1 picks every block. */
void picker_seed(struct picker *picker, uint64_t seed, uint32_t mean);
struct pick picker_weigh(struct picker *picker, size_t size, uint32_t mean);

#endif
