/* Tells whether an interrupted thread is paced by a clock that it keeps reading. Such a thread can
 * be at the same point of its round at every tick, though it never sleeps. Context: a signal
 * handler. */
#ifndef LIBMCOUNT_UNWIND_CLOCK_WATCH_H
#define LIBMCOUNT_UNWIND_CLOCK_WATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* `now_ns` is by CLOCK_MONOTONIC. `*age_ns` is for this function to keep from one tick of the
 * thread to the next. */
bool clock_watch_is_seen(const ucontext_t *interrupted, uint64_t now_ns, uint64_t *age_ns);

#endif
