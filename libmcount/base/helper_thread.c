#include "libmcount/base/helper_thread.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sched.h>
#include <unistd.h>

static helper_thread_cloner *cloner;
static int last_helper; /* its thread id, or not above 0 */

struct trip {
    struct helper_job *job;
    bool shares_descriptors; /* at first; or else it starts with a copy of them all */
    bool is_done;
};

void helper_threads_start(helper_thread_cloner *new_cloner)
{
    cloner = new_cloner;
}

static int help(void *argument)
{
    struct trip *trip = argument;
    if (trip->shares_descriptors && sys_leave_descriptors_from(STDERR_FILENO + 1) != 0)
        return 0;
    SYS(close, STDIN_FILENO);
    SYS(close, STDOUT_FILENO);
    trip->job->work(trip->job->argument);
    trip->job->cpu_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    trip->is_done = true;
    return 0;
}

/* A copy of the table keeps the program's files open, and their locks held. So where the kernel
 * can (Linux 5.9), the helper makes none.
 *
 * CLONE_VFORK would do the waiting too. But a thread cannot be stopped in that, so the parent of a
 * process that got SIGSTOP would never hear of it. */
bool helper_thread_run(struct helper_job *job)
{
    enum { FUTEX_WAIT = 0 };
    if (!cloner)
        return false;
    struct trip trip = {job, SYS_NUMBERED(SYS_CLOSE_RANGE, -1, -1) == 0, false};
    int flags = CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_CHILD_CLEARTID |
                (trip.shares_descriptors ? CLONE_FILES : 0) |
                (job->is_untraced ? CLONE_UNTRACED : 0);
    flag is_away = true;
    int helper = cloner(help, job->stack_top, flags, &trip, &is_away);
    while (helper > 0 && LOAD(is_away))
        SYS(futex, &is_away, FUTEX_WAIT, true, NULL);
    STORE(last_helper, helper);
    return trip.is_done;
}

void helper_thread_await_end(void)
{
    enum { PATIENCE_MS = 1000 };
    int helper = EXCHANGE(last_helper, 0);
    for (int ms = 0; helper > 0 && ms < PATIENCE_MS && SYS(tgkill, sys_pid(), helper, 0) == 0; ms++)
        sys_sleep_ns(NS_PER_MS);
}
