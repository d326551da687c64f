#include "libmcount/base/helper_thread.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sched.h>
#include <unistd.h>

static helper_thread_cloner *cloner;
static int last_helper; /* its thread id, or not above 0 */

struct helper {
    struct helper_job *job;
    bool shares_descriptors; /* at first; or else it starts with a copy of them all */
    bool is_done;
};

void helper_threads_start(helper_thread_cloner *new_cloner)
{
    cloner = new_cloner;
}

static int helper_main(void *argument)
{
    struct helper *helper = argument;
    if (helper->shares_descriptors && sys_leave_descriptors_from(STDERR_FILENO + 1) != 0)
        return 0;
    SYS(close, STDIN_FILENO);
    SYS(close, STDOUT_FILENO);
    helper->job->work(helper->job->argument);
    helper->job->cpu_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    helper->is_done = true;
    return 0;
}

/* A copy of the descriptor table would keep the program's files open, and their locks held. So with
 * close_range (Linux 5.9) the helper shares the table at first, and then unshares it.
 *
 * The wait is on a futex because a thread that waits in CLONE_VFORK cannot be stopped. After a
 * SIGSTOP, the parent would never be told that the process has stopped. */
bool helper_thread_run(struct helper_job *job)
{
    enum { FUTEX_WAIT = 0 };
    if (!cloner)
        return false;
    struct helper helper = {job, SYS_NUMBERED(SYS_CLOSE_RANGE, -1, -1) == 0, false};
    int flags = CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_CHILD_CLEARTID |
                (helper.shares_descriptors ? CLONE_FILES : 0) |
                (job->is_untraced ? CLONE_UNTRACED : 0);
    flag is_running = true;
    int tid = cloner(helper_main, job->stack_top, flags, &helper, &is_running);
    while (tid > 0 && LOAD(is_running))
        SYS(futex, &is_running, FUTEX_WAIT, true, NULL);
    STORE(last_helper, tid);
    return helper.is_done;
}

void helper_thread_await_end(void)
{
    enum { TIMEOUT_MS = 1000 };
    int helper = EXCHANGE(last_helper, 0);
    for (int ms = 0; helper > 0 && ms < TIMEOUT_MS && SYS(tgkill, sys_pid(), helper, 0) == 0; ms++)
        sys_sleep_ns(NS_PER_MS);
}
