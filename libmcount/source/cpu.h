/* CPU time. Each sample goes to a histogram, for gmon.out. If stacks are recorded it also goes to a
 * table of stacks, or with its time to the timeline. */
#ifndef LIBMCOUNT_SOURCE_CPU_H
#define LIBMCOUNT_SOURCE_CPU_H

#include "libmcount/source/source.h"
#include "libmcount/thread/thread.h"

INTERNAL const struct source cpu_source;

/* Adds `ns` to the place where the calling thread was interrupted.
 * Context: a signal handler, with signals blocked. */
void cpu_add_sample(struct thread *thread, const ucontext_t *interrupted, uint64_t ns);

/* Adds time that the runtime's own thread used. Context: that thread, if stacks are recorded. */
void cpu_add_own(uint64_t ns);

#endif
