/* The allocation log: bytes and objects by stack, which of them are still in use, and which were
 * when the heap was largest. With the timeline, also the heap's size over time.
 * Context: anywhere. */
#ifndef LIBMCOUNT_SOURCE_HEAP_H
#define LIBMCOUNT_SOURCE_HEAP_H

#include "libmcount/abi/heap_log.h"
#include "libmcount/source/source.h"

/* Turns the log on, and returns the mean of the bytes between samples. Returns 0 if stacks are not
 * recorded, or the log has another filter. */
uint32_t heap_open(struct heap_filter *filter);

/* That mean, or 0 while the log is off. */
uint32_t heap_mean_bytes(void);

/* These do what abi/heap_log.h describes. */
void heap_allocated(uintptr_t address, uint64_t objects, uint64_t bytes, uintptr_t entry);
bool heap_released(uintptr_t address, struct heap_receipt *receipt);
void heap_kept(const struct heap_receipt *receipt);

#endif
