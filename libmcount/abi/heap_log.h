/* The interface between libmcount-alloc.so, which picks the blocks to sample, and the runtime. */
#ifndef LIBMCOUNT_ABI_HEAP_LOG_H
#define LIBMCOUNT_ABI_HEAP_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lets free pass over nearly every block without a call: a block was not sampled if its byte is 0.
 * Neighbouring blocks have neighbouring bytes, so the filter has the heap's cache locality. */
struct heap_filter {
    uint8_t counts[1 << 20];
};

static inline uint8_t *heap_filter_at(struct heap_filter *filter, uintptr_t address)
{
    return &filter->counts[((address >> 4) + (address >> 24)) % sizeof filter->counts];
}

/* What the runtime needs to take a release back. */
struct heap_receipt {
    uint64_t words[8];
};

/* Context of each: anywhere. */
struct heap_log {
    uint32_t mean_bytes; /* between samples */

    /* The block stands for this many. `entry` is an address in the library of wrappers. */
    void (*allocated)(uintptr_t address, uint64_t objects, uint64_t bytes, uintptr_t entry);

    /* Call it before the allocator can give the address to another thread. Returns whether the
     * block was a sampled one. */
    bool (*released)(uintptr_t address, struct heap_receipt *receipt);

    /* The block was not released after all. */
    void (*kept)(const struct heap_receipt *receipt);
};

/* Starts the allocation log, unless that is done; NULL if no stacks are recorded. With `may_start`
 * it starts the runtime if need be, and the context is ordinary; else it is anywhere. */
const struct heap_log *__mcount_heap_v1(struct heap_filter *filter, bool may_start);

/* Tells the user that the allocator in this file comes before the log's wrappers, and does not pass
 * its calls on to them. Context: ordinary. */
void __mcount_heap_missed_v1(const char *path);

#endif
