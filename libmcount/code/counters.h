/* The counts that trampolines keep. Each arc that they count has a counter, which is a word of the
 * same number in every thread's array and in the arrays of code/areas.h. Its value is their sum.
 * A counter is never freed. Context: anywhere, but for counters_start. */
#ifndef LIBMCOUNT_CODE_COUNTERS_H
#define LIBMCOUNT_CODE_COUNTERS_H

#include "libmcount/module/module.h"
#include "libmcount/thread/thread.h"

struct counter {
    struct arc arc;
    const struct module *ends[2]; /* the caller's, which may be NULL, and the callee's */
    struct counter *older;        /* with the same hash */
    uint64_t reviewed;            /* its sum when code/review.c last used that */
};

/* The calling thread's counters. Until it has some, its calls reach the hook. */
INTERNAL THREAD_LOCAL uint64_t *counters_own;

/* Without it the rest does nothing. False if there is no memory. Context: ordinary. */
bool counters_start(void);

void counters_attach(struct thread *thread);

/* In a forked child: empties the counters of a record that comes from the parent. */
void counters_forget(struct thread *thread);

void counters_after_fork(void);

/* The counter of this arc between these files, new if need be; NULL if there is no room. For one
 * thread at a time. */
struct counter *counters_intern(uintptr_t caller, uintptr_t callee,
                                const struct module *const ends[2]);

size_t counter_number(const struct counter *counter);

uint64_t counter_sum(const struct counter *counter);

/* Visits an arc for each counter. If `module` is not NULL, only those that have an end in it. Under
 * the snapshot lock. */
void counters_visit(const struct module *module, const struct arc_visitor *visitor);

#endif
