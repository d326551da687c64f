#include "libmcount/entry/sampler.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/clock/permission.h"
#include "libmcount/code/patch.h"
#include "libmcount/entry/loading.h"
#include "libmcount/source/cpu.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/recording.h"
#include "libmcount/unwind/clock_polling.h"

#include <sys/auxv.h>

#define NEGLIGIBLE_NS (100 * NS_PER_MS)
#define LATE_NS (20 * NS_PER_MS)

static unsigned suspensions = SAMPLER_NO_HANDLER;
static bool writes_stacks;
static bool may_search_stack; /* valgrind would report the reading of stale words */

/* A thread that had no timer, or blocked its signal, may have ended before the profile is written.
 * Its time is then found as the process's CPU time less `accounted_ns`. */
static _Alignas(8) uint64_t accounted_ns;
static bool some_had_no_timer, some_blocked_signal, some_have_dispatched;
static THREAD_LOCAL bool is_dispatching;

/* CPU time that threads used between the ticks, and that no sample stands for. */
static _Alignas(8) uint64_t missed_ns;

static _Alignas(8) int64_t balances_ns[251];

/* For sampler_warn, since a gmon.out cannot store these counts. */
static _Alignas(8) uint64_t samples, paced_samples;

static struct spending at_start;
static bool has_started; /* until then the time is the runtime's own, and is measured */

void sampler_start(const struct settings *settings)
{
    writes_stacks = settings->pprof[0];
    may_search_stack = !settings->is_under_valgrind;
    at_start = spending_so_far(settings->hz > 0);
    accounted_ns = at_start.cpu_ns;
    if (settings->hz > 0 && !settings_want_stacks(settings))
        probes_avoid_futex(getauxval(AT_PAGESZ));
    if (settings->hz > 0 || patch_makes_trampolines)
        clocks_configure(settings);
}

static bool is_recording(void)
{
    return clocks_hz() > 0 && !(recording_state() & RECORDING_OFF);
}

void sampler_end_start(bool is_guest)
{
    struct thread *thread = thread_current();
    signal_mask mask = mask_block_all();
    STORE(has_started, true);
    if (thread && !is_guest && is_recording()) {
        cpu_add_loading(loading_part(at_start, clocks_had_predecessor(&thread->clocks)));
        sampler_record_overhead(excess(sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID), LOAD(accounted_ns)));
    }
    mask_restore(mask);
}

void sampler_attach(struct thread *thread, signal_mask mask)
{
    if (clocks_signal() == 0 || is_dispatching)
        return;
    arc_table_make_room(&thread->samples);
    if (!clocks_attach(&thread->clocks, thread->tid))
        STORE(some_had_no_timer, true);
    if (mask & mask_of(clocks_signal()))
        STORE(some_blocked_signal, true);
    FULL_FENCE();
    if (LOAD(suspensions) == 0)
        sampler_record_own(clocks_start(&thread->clocks));
}

bool sampler_has_old_signal(void)
{
    return thread_current() && clocks_have_old_signal(&thread_current()->clocks);
}

void sampler_renew_clocks(void)
{
    sampler_attach(thread_current(), 0);
}

void sampler_begin_thread(struct thread *thread, uintptr_t function)
{
    STORE(thread->clocks.balance_ns, &balances_ns[function % COUNT_OF(balances_ns)]);
}

static void add_missed(uint64_t ns)
{
    if (ns == 0)
        return;
    FETCH_ADD(accounted_ns, ns);
    FETCH_ADD(missed_ns, ns);
    cpu_add_statistic(STAT_MISSED_NS, ns);
}

static void settle_own_thread(struct clocks *clocks)
{
    struct backlog rest = clocks_backlog(clocks);
    cpu_add_statistic(STAT_BLOCKED_NS, rest.overdue_ns);
    if (rest.overdue_ns > 0)
        STORE(some_blocked_signal, true);
    else if (rest.missed_ns > 0)
        add_missed(rest.missed_ns);
    else
        clocks_finish(clocks);
}

void sampler_end_thread(void)
{
    struct thread *thread = thread_current();
    if (!thread || clocks_signal() == 0)
        return;
    clocks_stop_task_clock(&thread->clocks);
    if (LOAD(suspensions) == 0)
        settle_own_thread(&thread->clocks);
    clocks_detach(&thread->clocks);
}

void sampler_set_dispatching(bool is_on)
{
    is_dispatching = is_on;
    if (is_on) {
        STORE(some_have_dispatched, true);
        sampler_end_thread();
    } else if (thread_current()) {
        sampler_renew_clocks();
    }
}

void sampler_suspend(unsigned reason)
{
    if (__atomic_fetch_or(&suspensions, reason, __ATOMIC_SEQ_CST) == 0)
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            clocks_stop(&thread->clocks);
}

void sampler_resume(unsigned reason)
{
    if (__atomic_fetch_and(&suspensions, ~reason, __ATOMIC_SEQ_CST) != reason)
        return;
    uint64_t cost_ns = 0;
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        cost_ns += clocks_start(&thread->clocks);
    if (thread_current())
        sampler_record_overhead(cost_ns);
}

void sampler_suspend_own(void)
{
    if (thread_current())
        clocks_before_exec(&thread_current()->clocks);
}

void sampler_resume_own(void)
{
    signal_mask mask = mask_block_all();
    if (thread_current() && LOAD(suspensions) == 0)
        clocks_after_failed_exec(&thread_current()->clocks);
    mask_restore(mask);
}

bool sampler_may_use_task_clock(void)
{
    return clocks_hz() > 0 && !permission_refusal();
}

void sampler_before_filter(void)
{
    permission_withdraw();
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        clocks_stop_task_clock(&thread->clocks);
}

void sampler_before_fork(void)
{
    cpu_add_statistic(STAT_FORKS, is_recording());
    if (sampler_may_use_task_clock())
        permission_before_fork();
}

enum clock_kind sampler_sender(const siginfo_t *info)
{
    return clocks_sender(thread_current() ? &thread_current()->clocks : NULL, info);
}

/* Counts the samples of a thread that busy-waits on a clock, and so may run in step with the tick.
 * A thread that sleeps needs no such check: if it runs in step, it has too few samples. */
static void look_for_pacing(const ucontext_t *context, const struct signal_report *report)
{
    static THREAD_LOCAL struct clock_polling polling;
    FETCH_ADD(samples, report->weight.samples);
    if (!may_search_stack || !report->weight.is_by_tick || report->has_slept ||
        report->weight.kernel_ns > 0 ||
        !clock_polling_is_seen(&polling, context, clocks_grain().tick_ns))
        return;
    FETCH_ADD(paced_samples, 1);
    cpu_add_statistic(STAT_PACED_SAMPLES, 1);
}

void sampler_record(const ucontext_t *context, enum clock_kind sender)
{
    struct thread *thread = thread_current();
    if (!thread || !LOAD(has_started))
        return;
    if (LOAD(suspensions) != 0) { /* a task clock can start just after all were stopped */
        clocks_stop_task_clock(&thread->clocks);
        return;
    }
    struct signal_report report = clocks_take(&thread->clocks, sender);
    FETCH_ADD(accounted_ns, report.weight.ns + report.weight.missed_kernel_ns);
    add_missed(report.weight.missed_ns);
    sampler_record_own(report.own_ns);
    patch_review(thread);
    if (!is_recording() || arch_interrupted_pc(context) == 0)
        return;
    cpu_add_statistic(STAT_READY_NS, report.ready_ns);
    cpu_add_sample(thread, context, &report.weight);
    look_for_pacing(context, &report);
}

void sampler_record_own(uint64_t ns)
{
    FETCH_ADD(accounted_ns, ns);
    if (is_recording())
        cpu_add_own(ns);
}

void sampler_record_overhead(uint64_t ns)
{
    clocks_skip(&thread_current()->clocks);
    sampler_record_own(ns);
}

uint64_t sampler_accounted_ns(void)
{
    return LOAD(accounted_ns);
}

static uint64_t take_unaccounted_ns(void)
{
    uint64_t used = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    return excess(used, EXCHANGE(accounted_ns, used));
}

/* A profile.proto shows missed time as [unknown]. gmon.out cannot, so a large amount is a loss. */
static void settle_missed(void)
{
    uint64_t ns = EXCHANGE(missed_ns, 0);
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        ns += clocks_backlog(&thread->clocks).missed_ns;
    if (!(writes_stacks && stacks_are_on()) && ns > NEGLIGIBLE_NS &&
        ns > recording_usage().cpu_ns / 2)
        losses_add(LOSS_NS_BETWEEN_TICKS, ns);
}

void sampler_settle(void)
{
    if (clocks_hz() == 0 || LOAD(suspensions) != 0)
        return;
    settle_missed();
    uint64_t unaccounted = take_unaccounted_ns();
    if (LOAD(some_had_no_timer)) {
        losses_add(LOSS_NS_NO_TIMER, unaccounted);
    } else if (LOAD(some_have_dispatched) && unaccounted > NEGLIGIBLE_NS) {
        losses_add(LOSS_NS_DISPATCHING, unaccounted);
    } else if (LOAD(some_blocked_signal) && unaccounted > NEGLIGIBLE_NS) {
        losses_add(LOSS_NS_SIGNAL_BLOCKED, unaccounted);
    } else {
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            losses_add(LOSS_NS_SIGNAL_BLOCKED, clocks_backlog(&thread->clocks).overdue_ns);
    }
}

void sampler_warn(void)
{
    const struct tick_cause_descriptor *cause = &tick_causes[clocks_tick_cause()];
    if (statistics_show_pacing(LOAD(paced_samples), LOAD(samples)) &&
        !(writes_stacks && stacks_are_on()))
        message(PACING_WARNING "%s%s", cause->cure ? "; " CURE_OF_TICK : "",
                cause->cure ? cause->cure : "");
    STORE(paced_samples, 0);
}

void sampler_begin_long_pause(void)
{
    sampler_settle();
    sampler_suspend(SAMPLER_LONG_PAUSE);
}

void sampler_end_long_pause(void)
{
    take_unaccounted_ns();
    sampler_resume(SAMPLER_LONG_PAUSE);
}

void sampler_after_fork(bool is_late)
{
    permission_after_fork();
    accounted_ns = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (clocks_hz() > 0 && is_late && accounted_ns > LATE_NS)
        losses_add(LOSS_NS_UNSEEN_CHILD, accounted_ns);
    for (size_t i = 0; i < COUNT_OF(balances_ns); i++)
        balances_ns[i] = 0;
    missed_ns = samples = paced_samples = 0;
    some_had_no_timer = some_blocked_signal = some_have_dispatched = is_dispatching = false;
}
