#include "crt/checkpoint.h"

#include "crt/output/file.h"
#include "crt/output/output.h"
#include "crt/profile.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/gate.h"

#include <sys/prctl.h>

/* The gaps double from the first to the usual. They are longer if writing would otherwise take more
 * than one part in THRIFT of the time. */
#define FIRST_GAP_NS (250 * NS_PER_MS)
#define USUAL_GAP_NS (800 * NS_PER_MS)
enum { THRIFT = 150 };

struct schedule {
    _Alignas(8) uint64_t due_ns;
    uint64_t gap_ns;
};

/* The snapshot lock guards changes to these. */
static struct schedule by_cpu = {UINT64_MAX, 0}, by_clock = {UINT64_MAX, 0};
static uint64_t recorded_ns; /* at the last one */

static long first_confinement;

/* 0 if there is no seccomp filter. One that the program has installed since its start may kill it
 * for opening a file. Where there was a filter already, as in a container, the sign of a new one is
 * that the program has given up gaining privileges. */
static long confinement(void)
{
    long mode = SYS(prctl, PR_GET_SECCOMP, 0, 0, 0, 0);
    return mode ? 2 * mode + SYS(prctl, PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) : 0;
}

static void plan_next(struct schedule *schedule, uint64_t now_ns, uint64_t cost_ns)
{
    uint64_t gap_ns = schedule->gap_ns ? 2 * schedule->gap_ns : FIRST_GAP_NS;
    schedule->gap_ns = gap_ns < USUAL_GAP_NS ? gap_ns : USUAL_GAP_NS;
    gap_ns = THRIFT * cost_ns > schedule->gap_ns ? THRIFT * cost_ns : schedule->gap_ns;
    STORE(schedule->due_ns, now_ns + gap_ns);
}

static void plan_first(void)
{
    by_cpu.gap_ns = by_clock.gap_ns = recorded_ns = 0;
    plan_next(&by_cpu, sampler_accounted_ns(), 0);
    plan_next(&by_clock, sys_clock_ns(CLOCK_MONOTONIC), 0);
}

void checkpoints_start(void)
{
    if (!stacks_are_on() || !output_is_for_run())
        return;
    first_confinement = confinement();
    plan_first();
}

void checkpoints_after_fork(void)
{
    if (by_cpu.due_ns != UINT64_MAX)
        plan_first();
}

/* Returns the CPU time that it took. */
static uint64_t write_one(bool unawares)
{
    uint64_t before_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) + file_helpers_ns();
    uint64_t now_recorded_ns = gate_recorded().cpu_ns;
    if (now_recorded_ns != recorded_ns && confinement() == first_confinement)
        profile_checkpoint(unawares);
    recorded_ns = now_recorded_ns;
    uint64_t after_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) + file_helpers_ns();
    return after_ns > before_ns ? after_ns - before_ns : 0;
}

void checkpoint_after_sample(void)
{
    if (sampler_accounted_ns() < LOAD(by_cpu.due_ns) || !thread_current() || !snapshot_try_lock())
        return;
    if (sampler_accounted_ns() >= by_cpu.due_ns) {
        uint64_t cost_ns = write_one(threads_first()->next);
        sampler_record_detour(cost_ns);
        plan_next(&by_cpu, sampler_accounted_ns(), cost_ns);
        plan_next(&by_clock, sys_clock_ns(CLOCK_MONOTONIC), cost_ns);
    }
    snapshot_leave();
}

void checkpoint_after_look(bool is_apart)
{
    if (LOAD(by_clock.due_ns) == UINT64_MAX ||
        sys_clock_ns(CLOCK_MONOTONIC) < LOAD(by_clock.due_ns))
        return;
    snapshot_lock();
    uint64_t cost_ns = write_one(!is_apart);
    plan_next(&by_cpu, sampler_accounted_ns(), cost_ns);
    plan_next(&by_clock, sys_clock_ns(CLOCK_MONOTONIC), cost_ns);
    snapshot_unlock();
}
