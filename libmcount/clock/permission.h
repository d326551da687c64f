/* Whether the process may start a task clock. Some seccomp filters kill a process that tries, so
 * under any filter it never does. Context: anywhere, but for permission_start. */
#ifndef LIBMCOUNT_CLOCK_PERMISSION_H
#define LIBMCOUNT_CLOCK_PERMISSION_H

#include "libmcount/clock/clock.h"

/* Context: ordinary. */
void permission_start(bool is_wanted);

/* What rules the task clock out for good, or TICK_NO_CAUSE. It makes no system call. */
enum tick_cause permission_refusal(void);

/* Starts the task clock if it may. Call it with signals blocked. `is_busy` says that the thread has
 * had samples and so will ask again: it gives up if another thread is starting one. */
struct start_result permission_start_clock(struct alarm *alarm, uint64_t period_ns, bool is_busy);

/* The program is about to install a filter. Once this returns, no task clock is being started. */
void permission_withdraw(void);

/* Each fork takes a token, as a new thread's clock does; see pace.h. Context: ordinary. */
void permission_before_fork(void);
void permission_after_fork(void);

#endif
