#include "libmcount/base/errand.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sched.h>
#include <unistd.h>

static errand_cloner *cloner;
static int last_helper; /* its thread id, or not above 0 */

struct trip {
    struct errand *errand;
    bool shares_descriptors; /* at first; or else it starts with a copy of them all */
    bool is_done;
};

void errands_start(errand_cloner *new_cloner)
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
    trip->errand->work(trip->errand->argument);
    trip->errand->cpu_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    trip->is_done = true;
    return 0;
}

/* A copy of the table keeps the program's files open, and their locks held. So where the kernel
 * can (Linux 5.9), the helper makes none.
 *
 * CLONE_VFORK would do the waiting too. But a thread cannot be stopped in that, so the parent of a
 * process that got SIGSTOP would never hear of it. */
bool errand_run(struct errand *errand)
{
    enum { FUTEX_WAIT = 0 };
    if (!cloner)
        return false;
    struct trip trip = {errand, SYS_NUMBERED(SYS_CLOSE_RANGE, -1, -1) == 0, false};
    int flags = CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_CHILD_CLEARTID |
                (trip.shares_descriptors ? CLONE_FILES : 0) |
                (errand->is_untraced ? CLONE_UNTRACED : 0);
    flag is_away = true;
    int helper = cloner(help, errand->stack_top, flags, &trip, &is_away);
    while (helper > 0 && LOAD(is_away))
        SYS(futex, &is_away, FUTEX_WAIT, true, NULL);
    STORE(last_helper, helper);
    return trip.is_done;
}

void errands_await_helper(void)
{
    enum { PATIENCE_MS = 1000 };
    int helper = EXCHANGE(last_helper, 0);
    for (int ms = 0; helper > 0 && ms < PATIENCE_MS && SYS(tgkill, sys_pid(), helper, 0) == 0; ms++)
        sys_sleep_ns(NS_PER_MS);
}
