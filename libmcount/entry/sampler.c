#include "libmcount/entry/sampler.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/sys.h"
#include "libmcount/code/patch.h"
#include "libmcount/source/cpu.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/gate.h"

#define NEGLIGIBLE_NS (100 * NS_PER_MS)
#define LATE_NS (20 * NS_PER_MS)

static unsigned holds = SAMPLER_NO_HANDLER;
static bool writes_stacks;

/* A thread that had no timer, or could not hear it, may be gone by the time anyone asks. What it
 * used is then the process's CPU time less all that is accounted for. */
static _Alignas(8) uint64_t accounted_ns;
static bool some_had_no_timer, some_could_not_hear;

/* That threads used between the ticks, beyond what their samples stand for. */
static _Alignas(8) uint64_t missed_ns;

static _Alignas(8) int64_t balances_ns[251];

void sampler_start(const struct settings *settings)
{
    writes_stacks = settings->pprof[0];
    accounted_ns = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (settings->hz > 0 || patch_makes_stubs)
        timers_configure(settings->sample_signal, settings->hz);
}

void sampler_attach(struct thread *thread, signal_mask mask)
{
    if (timers_signal() == 0)
        return;
    arc_table_make_room(&thread->samples);
    if (!cpu_timer_create(&thread->timer, thread->tid))
        STORE(some_had_no_timer, true);
    if (mask & mask_of(timers_signal()))
        STORE(some_could_not_hear, true);
    FULL_FENCE();
    sampler_release_own();
}

bool sampler_has_old_signal(void)
{
    const struct thread *thread = thread_current();
    return thread && thread->timer.exists && thread->timer.signal_number != timers_signal();
}

void sampler_renew_timer(void)
{
    sampler_attach(thread_current(), 0);
}

void sampler_begin_thread(uintptr_t function)
{
    if (thread_current())
        STORE(thread_current()->timer.balance_ns, &balances_ns[function % COUNT_OF(balances_ns)]);
}

static void add_missed(uint64_t ns)
{
    if (ns == 0)
        return;
    FETCH_ADD(accounted_ns, ns);
    FETCH_ADD(missed_ns, ns);
    cpu_add_missed(ns);
}

void sampler_end_thread(void)
{
    struct thread *thread = thread_current();
    if (!thread || LOAD(holds) != 0)
        return;
    struct unsampled rest = cpu_timer_unsampled(&thread->timer);
    if (rest.overdue_ns > 0)
        STORE(some_could_not_hear, true);
    else if (rest.missed_ns > 0)
        add_missed(rest.missed_ns);
    else
        cpu_timer_finish(&thread->timer);
}

void sampler_hold(unsigned reason)
{
    if (__atomic_fetch_or(&holds, reason, __ATOMIC_SEQ_CST) == 0)
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            cpu_timer_disarm(&thread->timer);
}

void sampler_release(unsigned reason)
{
    if (__atomic_fetch_and(&holds, ~reason, __ATOMIC_SEQ_CST) == reason)
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            cpu_timer_arm(&thread->timer);
}

void sampler_hold_own(void)
{
    if (thread_current())
        cpu_timer_disarm(&thread_current()->timer);
}

void sampler_release_own(void)
{
    if (thread_current() && LOAD(holds) == 0)
        cpu_timer_arm(&thread_current()->timer);
}

void sampler_record(const ucontext_t *context)
{
    struct thread *thread = thread_current();
    if (!thread || LOAD(holds) != 0)
        return;
    struct signal_weight weight = cpu_timer_take(&thread->timer);
    FETCH_ADD(accounted_ns, weight.ns);
    add_missed(weight.missed_ns);
    patch_review(thread);
    if (timers_hz() > 0 && !(gate_state() & GATE_OFF) && arch_interrupted_pc(context) != 0)
        cpu_add_sample(thread, context, weight);
}

void sampler_record_own(uint64_t ns)
{
    FETCH_ADD(accounted_ns, ns);
    if (timers_hz() > 0 && !(gate_state() & GATE_OFF))
        cpu_add_own(ns);
}

void sampler_record_detour(uint64_t ns)
{
    cpu_timer_skip(&thread_current()->timer);
    sampler_record_own(ns);
}

uint64_t sampler_accounted_ns(void)
{
    return LOAD(accounted_ns);
}

static uint64_t take_unaccounted_ns(void)
{
    uint64_t used = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    uint64_t accounted = EXCHANGE(accounted_ns, used);
    return used > accounted ? used - accounted : 0;
}

/* With stacks this time is [unknown]. gmon.out has no place for it, so we say if it is much. */
static void settle_missed(void)
{
    uint64_t ns = EXCHANGE(missed_ns, 0);
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        ns += cpu_timer_unsampled(&thread->timer).missed_ns;
    if (!(writes_stacks && stacks_are_on()) && ns > NEGLIGIBLE_NS && ns > gate_recorded_ns() / 2)
        losses_add(LOSS_NS_BETWEEN_TICKS, ns);
}

void sampler_settle(void)
{
    if (timers_hz() == 0 || LOAD(holds) != 0)
        return;
    settle_missed();
    uint64_t unaccounted = take_unaccounted_ns();
    if (LOAD(some_had_no_timer)) {
        losses_add(LOSS_NS_NO_TIMER, unaccounted);
    } else if (LOAD(some_could_not_hear) && unaccounted > NEGLIGIBLE_NS) {
        losses_add(LOSS_NS_SIGNAL_BLOCKED, unaccounted);
    } else {
        for (struct thread *thread = threads_first(); thread; thread = thread->next)
            losses_add(LOSS_NS_SIGNAL_BLOCKED, cpu_timer_unsampled(&thread->timer).overdue_ns);
    }
}

void sampler_begin_rest(void)
{
    sampler_settle();
    sampler_hold(SAMPLER_RESTING);
}

void sampler_end_rest(void)
{
    take_unaccounted_ns();
    sampler_release(SAMPLER_RESTING);
}

void sampler_after_fork(bool is_late)
{
    accounted_ns = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (timers_hz() > 0 && is_late && accounted_ns > LATE_NS)
        losses_add(LOSS_NS_UNSEEN_CHILD, accounted_ns);
    for (size_t i = 0; i < COUNT_OF(balances_ns); i++)
        balances_ns[i] = 0;
    missed_ns = 0;
    some_had_no_timer = some_could_not_hear = false;
}
