/* CPU time by address, for gmon.out. Time in a file that gets no gmon.out counts for the nearest
 * profiled call on the stack. It is a part of the source in source/cpu.c. */
#ifndef LIBMCOUNT_SOURCE_HISTOGRAM_H
#define LIBMCOUNT_SOURCE_HISTOGRAM_H

#include "libmcount/clock/weight.h"
#include "libmcount/module/module.h"
#include "libmcount/thread/thread.h"

/* A module's tally of samples holds nanoseconds. This is the `from` of each entry. */
enum bin_kind {
    BIN_USER,
    BIN_KERNEL,
    BIN_REST, /* at the entry point, for all time with no address; its count is unused */
};

struct cpu_time {
    _Alignas(8) uint64_t user_ns, kernel_ns;
};

/* Time that is in no module's tally. */
struct unplaced {
    struct cpu_time program;
    _Alignas(8) uint64_t hook_ns; /* in the runtime's own library, which gmon.out leaves out */
};

/* Context: a signal handler, with signals blocked, on the runtime's own stack. */
void histogram_add(struct thread *thread, const ucontext_t *interrupted,
                   const struct weight *weight);

/* Brings the modules' tallies up to date, and sorts them. Returns the rest. */
struct unplaced histogram_collect(void);

void histogram_commit(const struct unplaced *collected);
void histogram_after_fork(void);

#endif
