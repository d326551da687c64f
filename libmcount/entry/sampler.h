/* Runs the threads' clocks, and passes their signals on to source/cpu.c. Context: anywhere, but for
 * sampler_start. */
#ifndef LIBMCOUNT_ENTRY_SAMPLER_H
#define LIBMCOUNT_ENTRY_SAMPLER_H

#include "libmcount/base/mask.h"
#include "libmcount/base/settings.h"
#include "libmcount/thread/thread.h"

/* Reasons for sending no signals. */
enum { SAMPLER_NO_HANDLER = 1, SAMPLER_STOPPED = 2, SAMPLER_LONG_PAUSE = 4 };

/* With MCOUNT_HZ=0 there are no clocks, unless MCOUNT_PATCH needs the ticks. They start suspended
 * for SAMPLER_NO_HANDLER. */
void sampler_start(const struct settings *settings);

/* Called once the runtime has started. Records the CPU time so far as loading and as our own work,
 * unless the runtime is a guest in a program that may have run for long. Context: ordinary. */
void sampler_end_start(bool is_guest);

/* Starts timing the calling thread, whose signal mask will be `mask`. Signals must be blocked. */
void sampler_attach(struct thread *thread, signal_mask mask);

/* The first says whether the calling thread's clocks send a signal that sampling no longer uses.
 * The second moves them to the current one, and needs signals blocked. */
bool sampler_has_old_signal(void);
void sampler_renew_clocks(void);

/* The thread is about to run this function. Time that one such thread has used without a tick is
 * added to the samples of the next. */
void sampler_begin_thread(struct thread *thread, uintptr_t function);

/* The calling thread is ending, and gives its clocks back. Signals must be blocked. */
void sampler_end_thread(void);

/* The calling thread has turned syscall user dispatch on or off, and can be sent no signal while it
 * is on. Signals must be blocked. */
void sampler_set_dispatching(bool is_on);

/* Stops or restarts the clocks of all threads. Signals must be blocked. */
void sampler_suspend(unsigned reason);
void sampler_resume(unsigned reason);

/* The same during a pause, when the CPU time that passes is no loss. */
void sampler_begin_long_pause(void);
void sampler_end_long_pause(void);

/* The same for the calling thread alone, around an exec. */
void sampler_suspend_own(void);
void sampler_resume_own(void);

/* It makes no system call. */
bool sampler_may_use_task_clock(void);

/* The program is about to install a seccomp filter, or may be. */
void sampler_before_filter(void);

/* The clock that sent the signal that is being handled, or CLOCK_KINDS. */
enum clock_kind sampler_sender(const siginfo_t *info);

/* Handles a clock's signal, with all signals blocked and on the runtime's own stack. */
void sampler_record(const ucontext_t *context, enum clock_kind sender);

/* Records CPU time that the runtime has measured for its own work, such as that of its thread. */
void sampler_record_own(uint64_t ns);

/* The same for work that the calling thread has just done, so its next sample must leave it out. */
void sampler_record_overhead(uint64_t ns);

/* Approximates the process's CPU time without a system call. */
uint64_t sampler_accounted_ns(void);

/* Adds the CPU time that no clock saw to the losses. */
void sampler_settle(void);

/* Warns if the times cannot be trusted, unless a profile.proto will carry that warning. */
void sampler_warn(void);

/* Context: ordinary. */
void sampler_before_fork(void);

/* In a forked child, whose clocks start at 0. `is_late` says that it may have run for some time. */
void sampler_after_fork(bool is_late);

#endif
