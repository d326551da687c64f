/* A timer on one thread's CPU time, and the weight of each of its signals.
 * Context: anywhere, once timers_configure has run. */
#ifndef LIBMCOUNT_THREAD_TIMER_H
#define LIBMCOUNT_THREAD_TIMER_H

#include "libmcount/base/compiler.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Zero is no timer. */
struct cpu_timer {
    flag exists;
    flag has_fired; /* since it was armed */
    int id, signal_number;
    clockid_t clock;
    _Alignas(8) uint64_t accounted_ns; /* the clock at the last signal, or when it was armed */
    _Alignas(8) uint64_t ticked_ns;    /* the same for the clock that counts ticks */
    long sleeps;                       /* how often the thread had slept at the last signal */
    int64_t *balance_ns;               /* of the threads of this kind, or NULL */
    int64_t owed_ns;                   /* what this thread will add to that */
    uint64_t carried;                  /* a fraction of a unit, in billionths */
};

/* Without this there are no timers. With `hz` 0 they fire at every tick, but stand for no time.
 * Context: ordinary. */
void timers_configure(int signal_number, uint32_t hz);

/* Units of the histogram to a second, or 0. */
uint32_t timers_hz(void);

/* The CPU time from one signal to the next. */
uint64_t timers_step_ns(void);

/* The signal that new timers send; 0 if there are none. */
void timers_use_signal(int signal_number);
int timers_signal(void);

bool timers_sent(const siginfo_t *info);

/* Sends the calling thread any signal, after `ns` of real time. Returns the timer's id, or -1. */
int timers_send_later(int signal_number, uint64_t ns);

/* Gives the calling thread an unarmed timer, in place of any that `timer` had. */
bool cpu_timer_create(struct cpu_timer *timer, int tid);

/* Any thread may call these three. */
void cpu_timer_arm(struct cpu_timer *timer);
void cpu_timer_disarm(const struct cpu_timer *timer);

/* The next signal will not stand for the time until now. */
void cpu_timer_skip(struct cpu_timer *timer);

/* CPU time since the last signal, if that is far more than signals are apart. One or both are 0. */
struct unsampled {
    uint64_t overdue_ns; /* ticks met the thread, so it did not hear the signal */
    uint64_t missed_ns;  /* it ran between the ticks */
};
struct unsampled cpu_timer_unsampled(const struct cpu_timer *timer);

struct signal_weight {
    uint64_t ns;        /* the CPU time that the signal stands for */
    uint64_t missed_ns; /* the rest since the last one, which the thread used between the ticks */
    uint64_t samples;   /* more than 1 if the signal was kept waiting, as by a system call */
};

/* Weighs the signal that is now being handled. */
struct signal_weight cpu_timer_take(struct cpu_timer *timer);

/* The calling thread is about to end: adds the time since its last signal to the balance. */
void cpu_timer_finish(struct cpu_timer *timer);

/* Converts to units of the histogram, and carries the rest to the next call. */
uint64_t cpu_timer_units(struct cpu_timer *timer, uint64_t ns);

uint64_t timers_ns_of_units(uint64_t units);

#endif
