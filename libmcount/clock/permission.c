#include "libmcount/clock/permission.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/text.h"
#include "libmcount/clock/pace.h"

#include <sys/prctl.h>
#include <sys/utsname.h>

/* A new thread, or a busy one, gets a task clock only while fewer than this many are running. */
enum { MOST_FOR_NEW_THREADS = 64, MOST_FOR_BUSY_THREADS = 512 };

static struct lock lock;
static enum tick_cause refusal;
static uint64_t full_at_ns;

static void read_status_line(const char *line, void *cause)
{
    const char *mode = text_after(line, "Seccomp:\t");
    if (mode)
        *(enum tick_cause *)cause = *mode == '0' ? TICK_NO_CAUSE : TICK_FILTER;
    else if (text_after(line, "Name:")) /* a kernel may be built without seccomp */
        *(enum tick_cause *)cause = TICK_NO_CAUSE;
}

/* PREEMPT_RT sends the signal from a kernel thread, so late that it can interrupt a wait. */
static bool is_real_time_kernel(void)
{
    struct utsname names = {0};
    SYS(uname, &names);
    const char *at = names.version;
    while (*at && !text_after(at, "PREEMPT_RT"))
        at++;
    return *at;
}

/* Reads /proc, since a filter may forbid prctl. Opening files is safe: the loader just did so. */
void permission_start(bool is_wanted)
{
    refusal = is_wanted ? TICK_NO_PROC : TICK_CHOSEN;
    if (is_wanted)
        sys_read_lines("/proc/thread-self/status", read_status_line, &refusal);
    if (!refusal && is_real_time_kernel())
        refusal = TICK_MISSING;
}

enum tick_cause permission_refusal(void)
{
    return LOAD(refusal);
}

/* Checks again for a filter: permission_withdraw misses one installed by a bare system call. */
static struct start_result start_clock(struct alarm *alarm, uint64_t period_ns, bool is_busy)
{
    if (!refusal && SYS(prctl, PR_GET_SECCOMP, 0, 0, 0, 0) != 0)
        STORE(refusal, TICK_FILTER);
    if (refusal)
        return (struct start_result){refusal, 0};
    if (!LOAD(alarm->handle) &&
        LOAD(task_clocks_running) >= (is_busy ? MOST_FOR_BUSY_THREADS : MOST_FOR_NEW_THREADS))
        return (struct start_result){TICK_CROWD, 0};
    if (!LOAD(alarm->handle) && !pace_take_token(&full_at_ns, sys_clock_ns(CLOCK_MONOTONIC)))
        return (struct start_result){TICK_SHORT_LIVES, 0};
    struct start_result result = task_clock.start(alarm, period_ns);
    if (result.refusal != TICK_RESOURCES)
        STORE(refusal, result.refusal);
    return result;
}

struct start_result permission_start_clock(struct alarm *alarm, uint64_t period_ns, bool is_busy)
{
    /* If real-time signals are blocked for so long that the queue fills, the kernel sends SIGIO,
     * which ends the process. */
    if (permission_refusal() || alarm->signal_number >= SIGNAL_FIRST_REAL_TIME)
        return (struct start_result){permission_refusal() ? permission_refusal() : TICK_SIGNAL, 0};
    if (!is_busy)
        lock_enter(&lock);
    else if (!lock_try(&lock))
        return (struct start_result){TICK_NO_CAUSE, 0};
    struct start_result result = start_clock(alarm, period_ns, is_busy);
    lock_leave(&lock);
    return result;
}

void permission_withdraw(void)
{
    lock_take(&lock);
    STORE(refusal, TICK_FILTER);
    lock_release(&lock);
}

void permission_before_fork(void)
{
    lock_take(&lock);
    pace_take_token(&full_at_ns, sys_clock_ns(CLOCK_MONOTONIC));
    lock_release(&lock);
}

void permission_after_fork(void)
{
    task_clocks_running = 0;
}
