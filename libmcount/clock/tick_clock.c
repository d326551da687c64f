#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/clock/clock.h"

/* The handle is the timer's id, plus 1. */

static void detach(struct alarm *alarm)
{
    uintptr_t old = EXCHANGE(alarm->handle, 0);
    if (old)
        SYS(timer_delete, old - 1);
}

static bool attach(struct alarm *alarm, int tid, int signal_number)
{
    detach(alarm);
    alarm->tid = tid;
    alarm->signal_number = signal_number;
    STORE(alarm->handle,
          (uintptr_t)timer_new(CLOCK_THREAD_CPUTIME_ID, signal_number, &tick_clock) + 1);
    return alarm->handle;
}

/* The thread may be ending, so the handle is read only once. */
static void set(const struct alarm *alarm, uint64_t first_ns, uint64_t interval_ns)
{
    uintptr_t handle = LOAD(alarm->handle);
    if (handle)
        timer_set((int)handle - 1, first_ns, interval_ns);
}

/* The timer expires at once and then four times a tick, so every tick that finds the thread running
 * sends a signal. */
static struct start_result start(struct alarm *alarm, uint64_t period_ns)
{
    set(alarm, 1, period_ns / 4);
    return (struct start_result){TICK_NO_CAUSE, 0};
}

static void stop(struct alarm *alarm)
{
    set(alarm, 0, 0);
}

static bool sent(const struct alarm *alarm, const siginfo_t *info, bool is_current)
{
    (void)alarm;
    (void)is_current;
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &tick_clock;
}

const struct clock tick_clock = {attach, detach, start, stop, sent};
