/* CPU time. Each sample goes to a histogram, for gmon.out. If stacks are recorded it also goes to a
 * table of stacks, or with its time to the timeline. */
#ifndef LIBMCOUNT_SOURCE_CPU_H
#define LIBMCOUNT_SOURCE_CPU_H

#include "libmcount/source/source.h"
#include "libmcount/thread/thread.h"

INTERNAL const struct source cpu_source;

/* Adds the weight to the place where the calling thread was interrupted.
 * Context: a signal handler, with signals blocked. */
void cpu_add_sample(struct thread *thread, const ucontext_t *interrupted,
                    struct signal_weight weight);

/* Notes time that a thread used between the ticks, and that no sample stands for.
 * Context: anywhere. */
void cpu_add_missed(uint64_t ns);

/* Adds time that the runtime used outside any sample's sight.
 * Context: anywhere, with signals blocked, if stacks are recorded. */
void cpu_add_own(uint64_t ns);

/* What the collected time rests on. */
struct sampling {
    uint64_t count;    /* of samples */
    uint64_t expected; /* from the CPU time of the threads that have timers */
    uint64_t ns;       /* the weight that the samples have in the file */
};

/* Context: as for the source's `visit`. */
struct sampling cpu_sampling(const struct window *window);

#endif
