#include "libmcount/alloc/picker.h"

#include "libmcount/base/hash.h"

static uint32_t random_below(struct picker *picker, uint32_t limit)
{
    picker->random += UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((hash_mix(hash_mix(0, picker->random), 0) >> 32) * limit >> 32);
}

static uint32_t longest_gap(uint32_t mean)
{
    return mean + mean / 2;
}

/* Even gaps vary less than exponential ones, and so do the estimates. */
static uint32_t draw_gap(struct picker *picker, uint32_t mean)
{
    return longest_gap(mean) - random_below(picker, mean / 2 * 2 + 1);
}

/* A thread starts as if at a random byte of a long run, or short threads would be missed. */
void picker_seed(struct picker *picker, uint64_t seed, uint32_t mean)
{
    picker->random = seed;
    do
        picker->left = 1 + random_below(picker, longest_gap(mean));
    while (picker->left > draw_gap(picker, mean));
    if (mean == 1)
        picker->left = 0; /* so that blocks of no bytes are picked too */
}

struct pick picker_weigh(struct picker *picker, size_t size, uint32_t mean)
{
    if (size >= longest_gap(mean) || mean == 1)
        return (struct pick){1, size};
    uint64_t bytes = 0;
    size_t rest = size;
    for (; rest >= picker->left; picker->left = draw_gap(picker, mean)) {
        rest -= picker->left;
        bytes += mean;
    }
    picker->left -= rest;
    if (bytes == 0)
        return (struct pick){0, 0};
    return (struct pick){(bytes + random_below(picker, (uint32_t)size)) / size, bytes};
}
