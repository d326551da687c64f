#include "libmcount/thread/stops.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/usage.h"
#include "libmcount/thread/task.h"

/* The shortest stop that is noticed. Work may be held up by the kernel's locks, as during a fork.
 */
#define SHORTEST_IN_SLEEP_NS (5 * NS_PER_MS)
#define SHORTEST_IN_WORK_NS (250 * NS_PER_MS)

/* Other threads wait for the verdict if the runtime's is this late, and for no longer than this. */
#define PATIENCE_NS (100 * NS_PER_MS)

static struct task own;
static _Alignas(8) uint64_t total_ns, due_ns; /* the second is 0 while nothing is expected */

static struct plan {
    uint64_t sleep_ns, shortest_ns;
    uint64_t busy_ns;     /* on a CPU or ready for one, before the last sleep */
    unsigned long sleeps; /* the same count, with that sleep */
} plan;

static uint64_t now(void)
{
    return sys_clock_ns(CLOCK_MONOTONIC);
}

static uint64_t busy_ns(void)
{
    uint64_t ready_ns = 0;
    return sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) + (task_ready_ns(&own, &ready_ns) ? ready_ns : 0);
}

void stops_begin(void)
{
    task_become(&own, sys_tid());
}

void stops_before_sleep(uint64_t ns)
{
    if (!own.tid || ns == UINT64_MAX)
        return;
    plan = (struct plan){ns, SHORTEST_IN_SLEEP_NS, busy_ns(), usage_of(RUSAGE_THREAD).sleeps + 1};
    STORE(due_ns, now() + ns);
}

void stops_before_work(void)
{
    plan.sleep_ns = 0;
    plan.shortest_ns = SHORTEST_IN_WORK_NS;
    STORE(due_ns, own.tid ? now() : 0);
}

/* A thread is also late on a busy machine, or if its virtual CPU did not run. But only a stop puts
 * it to sleep once more. The stop began at some time during the planned sleep. */
void stops_check(void)
{
    uint64_t late_ns = due_ns ? excess(now(), due_ns) : 0;
    unsigned long sleeps = late_ns > plan.shortest_ns ? usage_of(RUSAGE_THREAD).sleeps : 0;
    if (sleeps > plan.sleeps) {
        late_ns = excess(late_ns, excess(busy_ns(), plan.busy_ns));
        FETCH_ADD(total_ns, late_ns > plan.shortest_ns ? late_ns + plan.sleep_ns / 2 : 0);
        plan.sleeps = sleeps;
    }
    STORE(due_ns, 0);
}

uint64_t stops_total_ns(void)
{
    static _Alignas(8) uint64_t awaited_ns; /* nobody waits twice for the same verdict */
    uint64_t due = LOAD(due_ns), start_ns = due ? now() : 0;
    if (start_ns <= due + PATIENCE_NS || due == LOAD(awaited_ns))
        return LOAD(total_ns);
    if (sys_tid() == own.tid) {
        stops_check();
        stops_before_work();
        return total_ns;
    }
    while (LOAD(due_ns) == due && now() < start_ns + PATIENCE_NS)
        sys_sleep_ns(NS_PER_MS / 4);
    STORE(awaited_ns, due);
    return LOAD(total_ns);
}

void stops_after_fork(void)
{
    own = (struct task){0};
    total_ns = due_ns = 0;
}
