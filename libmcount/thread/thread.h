/* What each thread records into, and the list of these records.
 *
 * A record outlives its thread: a later one takes it over and counts on in the same tables. It is
 * free only once the kernel no longer knows the thread, so the very last destructor may still use
 * it, and the runtime needs no notice of a thread's end. Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_THREAD_H
#define LIBMCOUNT_THREAD_THREAD_H

#include "libmcount/clock/clocks.h"
#include "libmcount/table/arc_cache.h"
#include "libmcount/table/arc_table.h"

struct thread {
    struct arc_cache cache;
    struct arc_table calls;   /* those that the cache has no slot for */
    struct arc_table samples; /* see source/histogram.c */
    struct clocks clocks;
    void *signal_stack, *stack_context, *walk,
        *watch;         /* of higher layers, kept here to be reused */
    uint64_t *counters; /* of code/counters.h */
    int tid;
    struct thread *next;
};

INTERNAL THREAD_LOCAL struct thread *thread_own;

/* NULL until the calling thread has claimed a record. */
static inline struct thread *thread_current(void)
{
    return thread_own;
}

/* Gives the calling thread a record; NULL when memory is exhausted. One that comes from the parent
 * process is first given to `forget`, for the higher layers. Call it with signals blocked. */
struct thread *thread_claim(void (*forget)(struct thread *));

/* How many threads have claimed one. */
unsigned threads_claimed(void);

/* The list only grows, at its head. */
struct thread *threads_first(void);

/* For calls made with no record: before the runtime starts, or out of memory. Every thread uses
 * it, so its counts are added to atomically. */
struct arc_table *threads_common_calls(void);

/* In a forked child: keeps the calling thread's record alone, empty and with no clocks. */
void threads_after_fork(void);

#endif
