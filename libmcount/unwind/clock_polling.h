/* Tells whether an interrupted thread is paced by a clock that it keeps reading. Such a thread can
 * be at the same point of its round at every tick, though it never sleeps. Context: a signal
 * handler. */
#ifndef LIBMCOUNT_UNWIND_CLOCK_POLLING_H
#define LIBMCOUNT_UNWIND_CLOCK_POLLING_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* What a thread keeps from one tick to the next. Zero is its start. */
struct clock_polling {
    uint64_t last_ns;   /* the time that the last tick found */
    uint64_t anchor_ns; /* the one that later times are compared with */
    int score;          /* rises with each that is whole ticks after it, and falls with any other */
};

bool clock_polling_is_seen(struct clock_polling *polling, const ucontext_t *interrupted,
                           uint64_t tick_ns);

#endif
