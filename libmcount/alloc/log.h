/* Tells the runtime of the blocks that are picked, and of their release.
 * Context: inside the allocator's functions. errno is never changed. */
#ifndef LIBMCOUNT_ALLOC_LOG_H
#define LIBMCOUNT_ALLOC_LOG_H

#include "libmcount/abi/heap_log.h"
#include "libmcount/alloc/picker.h"
#include "libmcount/base/compiler.h"

struct log_thread {
    struct picker picker;
    size_t weighed; /* blocks that it did not pass over */
};

INTERNAL THREAD_LOCAL struct log_thread log_thread;
INTERNAL struct heap_filter log_filter;

/* The allocator's realloc is known not to come back through our wrappers. */
INTERNAL bool log_realloc_is_plain;

/* True for nearly every size. If not, give log_weigh the block, or NULL if there was none. */
static inline bool log_passes(size_t size)
{
    return picker_passes(&log_thread.picker, size);
}

void *log_weigh(void *block, size_t size);

/* Changes whenever the calling thread has allocated. */
static inline size_t log_progress(void)
{
    return log_thread.weighed * 0x9e3779b9U + log_thread.picker.left;
}

/* Logs a block, and returns it. One allocating function may be built on another, and so on our
 * wrapper: `before` is log_progress from before the call, and tells if it is logged already. */
static inline void *log_allocated(void *block, size_t size, size_t before)
{
    return !block || log_progress() != before || log_passes(size) ? block : log_weigh(block, size);
}

/* False for nearly every block. If not, call log_release before the block is freed. */
static inline bool log_may_hold(const void *block)
{
    return __atomic_load_n(heap_filter_at(&log_filter, (uintptr_t)block), __ATOMIC_RELAXED);
}

/* Returns whether log_keep is needed, should the block not be freed after all. */
bool log_release(void *block, struct heap_receipt *receipt);
void log_keep(const struct heap_receipt *receipt);

#endif
