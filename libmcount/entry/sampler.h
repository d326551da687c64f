/* Runs the threads' timers, and passes their signals on to source/cpu.c.
 * Context: anywhere, but for the first. */
#ifndef LIBMCOUNT_ENTRY_SAMPLER_H
#define LIBMCOUNT_ENTRY_SAMPLER_H

#include "libmcount/base/mask.h"
#include "libmcount/base/settings.h"
#include "libmcount/thread/thread.h"

/* Reasons for sending no signals. */
enum { SAMPLER_NO_HANDLER = 1, SAMPLER_STOPPED = 2, SAMPLER_RESTING = 4 };

/* With MCOUNT_HZ=0 there are no timers, unless MCOUNT_PATCH needs their ticks. They start held for
 * SAMPLER_NO_HANDLER. */
void sampler_start(const struct settings *settings);

/* Starts timing the calling thread, whose signal mask will be `mask`. */
void sampler_attach(struct thread *thread, signal_mask mask);

/* Whether the calling thread's timer sends a signal that sampling has since moved away from; and
 * the cure, for which signals must be blocked. */
bool sampler_has_old_signal(void);
void sampler_renew_timer(void);

/* Around the function of a thread that is attached. Threads that run the same one are of a kind,
 * and make up for each other's missed ticks. */
void sampler_begin_thread(uintptr_t function);
void sampler_end_thread(void);

/* Stops or restarts the timers of all threads. */
void sampler_hold(unsigned reason);
void sampler_release(unsigned reason);

/* The same during a pause, when the CPU time that passes is no loss. */
void sampler_begin_rest(void);
void sampler_end_rest(void);

/* The same for the calling thread alone, around an exec. */
void sampler_hold_own(void);
void sampler_release_own(void);

/* Handles a signal for which timers_sent is true, with all signals blocked. */
void sampler_record(const ucontext_t *context);

/* The same for CPU time of the runtime's own thread, which has no timer. */
void sampler_record_own(uint64_t ns);

/* The runtime has worked for this long since the calling thread's sample, within its handler. */
void sampler_record_detour(uint64_t ns);

/* About the process's CPU time, for no system call. */
uint64_t sampler_accounted_ns(void);

/* Adds the CPU time that no timer saw to the losses. */
void sampler_settle(void);

/* In a forked child, whose clocks start at 0. `is_late` says that it may have run for some time. */
void sampler_after_fork(bool is_late);

#endif
