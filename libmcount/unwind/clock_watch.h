/* Tells whether an interrupted thread is paced by a clock that it keeps reading. Such a thread can
 * be at the same point of its round at every tick, though it never sleeps. Context: a signal
 * handler. */
#ifndef LIBMCOUNT_UNWIND_CLOCK_WATCH_H
#define LIBMCOUNT_UNWIND_CLOCK_WATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* What a thread keeps from one tick to the next. Zero is its start. */
struct clock_watch {
    uint64_t age_ns; /* of the last time that it had read */
    int score;       /* rises with each tick that finds that age again, and falls with any other */
};

/* `now_ns` is by CLOCK_MONOTONIC. */
bool clock_watch_is_seen(struct clock_watch *watch, const ucontext_t *interrupted, uint64_t now_ns);

#endif
