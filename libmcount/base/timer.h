/* POSIX timers that signal the calling thread. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_TIMER_H
#define LIBMCOUNT_BASE_TIMER_H

#include <stdint.h>
#include <time.h>

/* Returns the id of a timer that is not yet running, or -1. `value` comes with its signals. */
int timer_new(clockid_t clock, int signal_number, const void *value);

/* Starts the timer, or stops it if `first_ns` is 0. */
void timer_set(int id, uint64_t first_ns, uint64_t interval_ns);

/* Sends one signal after `ns` of real time. Returns the timer's id, or -1. */
int timer_send_later(int signal_number, uint64_t ns);

#endif
