/* CPU time. Each sample goes to a histogram, for gmon.out. If stacks are recorded it also goes to a
 * table of stacks, or with its time to the timeline. */
#ifndef LIBMCOUNT_SOURCE_CPU_H
#define LIBMCOUNT_SOURCE_CPU_H

#include "libmcount/source/histogram.h"
#include "libmcount/source/source.h"

/* Adds the weight to the place where the calling thread was interrupted.
 * Context: a signal handler, with signals blocked, on the runtime's own stack. */
void cpu_add_sample(struct thread *thread, const ucontext_t *interrupted,
                    const struct weight *weight);

/* The context of these three is anywhere. */

/* STAT_MISSED_NS is for time that a thread used between the ticks. */
void cpu_add_statistic(enum statistic statistic, uint64_t amount);

/* Adds time that the runtime has measured for its own work. */
void cpu_add_own(uint64_t ns);

/* Adds what the process used before the runtime started. */
void cpu_add_loading(struct spending loading);

/* How many samples the collected time is based on, and their statistics. */
struct sampling {
    uint64_t count;    /* of samples */
    uint64_t expected; /* from the CPU time of the threads that have clocks */
    uint64_t ns;       /* the weight that the samples have in the file */
    struct statistics statistics;
};

/* The context of the rest is that of the source's `visit`. */

struct sampling cpu_sampling(const struct window *window);

/* For a gmon.out: the factor for each kind of bin, and the total of the time that is in no bin. */
struct bin_weights {
    uint64_t user_scale, kernel_scale, rest_ns;
};

struct bin_weights cpu_bin_weights(const struct window *window);

#endif
