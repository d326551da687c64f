#include "libmcount/clock/clocks.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/mask.h"
#include "libmcount/clock/pace.h"
#include "libmcount/clock/permission.h"

static const struct clock *const kinds[CLOCK_KINDS] = {&tick_clock, &task_clock};

static struct {
    int signal_number;
    uint32_t hz;
    bool is_rate_chosen;
    struct grain grain;
} plan;

static enum tick_cause latest_cause;

void clocks_configure(const struct settings *settings)
{
    uint64_t tick_ns = greatest(sys_clock_resolution_ns(CLOCK_MONOTONIC_COARSE), NS_PER_MS);
    uint64_t ticks = settings->hz ? NS_PER_SECOND / settings->hz / tick_ns : 0;
    plan.signal_number = settings->sample_signal;
    plan.hz = settings->hz;
    plan.is_rate_chosen = settings->is_rate_chosen;
    plan.grain = (struct grain){tick_ns, (uint32_t)greatest(ticks, 1)};
    permission_start(settings->hz > 0 && !settings->tick_only);
}

uint32_t clocks_hz(void)
{
    return plan.hz;
}

struct grain clocks_grain(void)
{
    return plan.grain;
}

void clocks_use_signal(int signal_number)
{
    STORE(plan.signal_number, signal_number);
}

int clocks_signal(void)
{
    return LOAD(plan.signal_number);
}

enum tick_cause clocks_tick_cause(void)
{
    return permission_refusal() ? permission_refusal() : LOAD(latest_cause);
}

/* The kernel numbers a process's timers from 0 and goes on counting after exec. So if ours is not
 * the first, an earlier program has made one. */
bool clocks_had_predecessor(const struct clocks *clocks)
{
    return clocks->alarms[CLOCK_KIND_TICK].handle > 1;
}

static bool exist(const struct clocks *clocks)
{
    return LOAD(clocks->alarms[CLOCK_KIND_TICK].handle);
}

static clockid_t cpu_clock(const struct clocks *clocks)
{
    return sys_thread_clock(clocks->alarms[CLOCK_KIND_TICK].tid);
}

static uint64_t task_period_ns(const struct clocks *clocks)
{
    return LOAD(clocks->alarms[CLOCK_KIND_TASK].period_ns);
}

static bool has_running_task_clock(const struct clocks *clocks)
{
    return task_period_ns(clocks) > 0;
}

/* Rounds up, because the kernel subtracts a virtual machine's steal time from each tick. */
static uint32_t ticks_between(uint64_t before_ns, uint64_t after_ns)
{
    uint64_t tick_ns = plan.grain.tick_ns;
    return (uint32_t)((excess(after_ns, before_ns) + tick_ns * 7 / 8) / tick_ns);
}

static void read_cpu(const struct clocks *clocks, struct clock_reading *reading)
{
    STORE(reading->ticks_ns, sys_clock_ns(sys_tick_clock(cpu_clock(clocks))));
    STORE(reading->user_ticks_ns, sys_clock_ns(sys_user_tick_clock(cpu_clock(clocks))));
    STORE(reading->cpu_ns, sys_clock_ns(cpu_clock(clocks)));
}

void clocks_skip(struct clocks *clocks)
{
    read_cpu(clocks, &clocks->last);
    clocks->last.real_ns = 0;
}

bool clocks_attach(struct clocks *clocks, int tid)
{
    if (clocks->alarms[CLOCK_KIND_TICK].tid != tid) {
        clocks->balance_ns = NULL;
        clocks->signals = 0;
    }
    bool is_whole = true;
    for (size_t kind = 0; kind < CLOCK_KINDS; kind++)
        is_whole &= kinds[kind]->attach(&clocks->alarms[kind], tid, clocks_signal());
    STORE(clocks->is_running, false);
    STORE(clocks->account.pending_kernel_ns, 0);
    clocks_skip(clocks);
    return is_whole;
}

void clocks_detach(struct clocks *clocks)
{
    STORE(clocks->is_running, false);
    for (size_t kind = 0; kind < CLOCK_KINDS; kind++)
        kinds[kind]->detach(&clocks->alarms[kind]);
}

bool clocks_have_old_signal(const struct clocks *clocks)
{
    return exist(clocks) && clocks->alarms[CLOCK_KIND_TICK].signal_number != clocks_signal();
}

/* Returns the CPU time that it took. */
static uint64_t start_task_clock(struct clocks *clocks, uint64_t process_cpu_ns,
                                 const struct activity *activity, bool is_busy)
{
    uint64_t before_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t mean_ns = pace_mean_ns(plan.is_rate_chosen ? plan.hz : 0, process_cpu_ns, activity);
    uint32_t random = (uint32_t)(hash_mix(process_cpu_ns, before_ns) >> 24);
    struct start_result result = permission_start_clock(&clocks->alarms[CLOCK_KIND_TASK],
                                                        pace_draw_ns(mean_ns, random), is_busy);
    if (result.refusal)
        STORE(latest_cause, result.refusal);
    return excess(sys_clock_ns(CLOCK_THREAD_CPUTIME_ID), before_ns) + result.helper_ns;
}

/* Returns the CPU time that it took. */
static uint64_t run(struct clocks *clocks, bool is_fresh)
{
    if (!exist(clocks))
        return 0;
    uint64_t cost_ns = 0;
    /* Once a thread has ended, its id may be another process's. */
    if (!permission_refusal() &&
        SYS(tgkill, sys_pid(), clocks->alarms[CLOCK_KIND_TASK].tid, 0) == 0)
        cost_ns = start_task_clock(clocks, 0, &(struct activity){0}, false);
    if (is_fresh) {
        read_cpu(clocks, &clocks->last);
        STORE(clocks->is_fresh, true);
    }
    STORE(clocks->is_running, true);
    tick_clock.start(&clocks->alarms[CLOCK_KIND_TICK], plan.grain.tick_ns);
    return cost_ns;
}

uint64_t clocks_start(struct clocks *clocks)
{
    return run(clocks, true);
}

void clocks_before_exec(struct clocks *clocks)
{
    const struct alarm *task = &clocks->alarms[CLOCK_KIND_TASK];
    clocks_stop(clocks);
    if (task->process) /* it has run, so a signal may be pending */
        mask_take(mask_of(task->signal_number), NULL);
}

/* The task clock starts a new period, so the thread is sampled on the tick until that ends. */
void clocks_after_failed_exec(struct clocks *clocks)
{
    clocks->account.follows_task_clock = false;
    run(clocks, false);
}

void clocks_stop(struct clocks *clocks)
{
    STORE(clocks->is_running, false);
    for (size_t kind = 0; kind < CLOCK_KINDS; kind++)
        kinds[kind]->stop(&clocks->alarms[kind]);
}

void clocks_stop_task_clock(struct clocks *clocks)
{
    task_clock.stop(&clocks->alarms[CLOCK_KIND_TASK]);
}

struct backlog clocks_backlog(const struct clocks *clocks)
{
    uint64_t cpu_ns = exist(clocks) ? sys_clock_ns(cpu_clock(clocks)) : 0;
    if (cpu_ns == 0)
        return (struct backlog){0};
    uint64_t ticks_ns = sys_clock_ns(sys_tick_clock(cpu_clock(clocks)));
    struct backlog backlog = weigh_backlog(plan.grain, excess(cpu_ns, LOAD(clocks->last.cpu_ns)),
                                           ticks_between(LOAD(clocks->last.ticks_ns), ticks_ns));
    backlog.tail_ns += LOAD(clocks->is_fresh) ? 0 : LOAD(clocks->account.open_ns);
    return backlog;
}

enum clock_kind clocks_sender(const struct clocks *clocks, const siginfo_t *info)
{
    size_t kind = 0;
    while (kind < CLOCK_KINDS && !kinds[kind]->sent(clocks ? &clocks->alarms[kind] : NULL, info,
                                                    info->si_signo == clocks_signal()))
        kind++;
    return (enum clock_kind)kind;
}

/* Successive results cover 0 to `limit` - 1 evenly. A thread starts its count of ticks there, so
 * that short threads get their fair share of samples. */
static uint32_t spread(uint32_t limit)
{
    static uint32_t sequence;
    return (uint32_t)((uint32_t)(FETCH_ADD(sequence, 0x9e3779b9U) + 0x80000000U) *
                          (uint64_t)limit >>
                      32);
}

static void begin_review_span(struct clocks *clocks, unsigned long all_switches)
{
    clocks->at_review = clocks->last;
    clocks->all_switches_at_review = all_switches;
    clocks->signals_since_review = 0;
}

/* When a review is due, stops the task clock or gives it a new period. A thread that follows the
 * task clock waits for its signal, so that no period is cut short. Returns the CPU time taken. */
static uint64_t review(struct clocks *clocks, enum clock_kind sender)
{
    const struct clock_reading *then = &clocks->at_review, *now = &clocks->last;
    struct activity activity = {now->cpu_ns - then->cpu_ns, now->real_ns - then->real_ns,
                                now->usage.sleeps - then->usage.sleeps,
                                now->usage.switches - then->usage.switches};
    bool has_task_clock = has_running_task_clock(clocks);
    if (permission_refusal() == TICK_FILTER)
        clocks_stop_task_clock(clocks);
    if (!LOAD(clocks->is_running) || (permission_refusal() && !has_task_clock) ||
        !pace_wants_review(clocks->signals, clocks->signals_since_review, activity.switches,
                           has_task_clock))
        return 0;
    unsigned long all_switches = usage_of(RUSAGE_SELF).switches;
    bool is_too_costly = pace_switches_too_often(
        &activity, all_switches - clocks->all_switches_at_review, has_task_clock);
    if (!is_too_costly && clocks->account.follows_task_clock && sender != CLOCK_KIND_TASK)
        return 0;
    uint64_t cost_ns = 0;
    if (is_too_costly) {
        clocks_stop_task_clock(clocks);
        STORE(latest_cause, TICK_SWITCHES);
    } else if (!permission_refusal()) {
        cost_ns = start_task_clock(clocks, sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID), &activity, true);
        STORE(clocks->last.cpu_ns, sys_clock_ns(cpu_clock(clocks)));
    }
    begin_review_span(clocks, all_switches);
    clocks->last.real_ns = 0;
    return cost_ns;
}

static struct interval interval_until(const struct clocks *clocks, const struct clock_reading *now,
                                      enum clock_kind sender)
{
    const struct clock_reading *last = &clocks->last;
    uint32_t ticks = ticks_between(last->ticks_ns, now->ticks_ns);
    return (struct interval){
        /* A sandbox may forbid reading the clock. */
        .ns = now->cpu_ns ? excess(now->cpu_ns, last->cpu_ns) : plan.grain.tick_ns,
        .ticks = ticks,
        .kernel_ticks =
            (uint32_t)excess(ticks, ticks_between(last->user_ticks_ns, now->user_ticks_ns)),
        .has_slept = now->usage.sleeps != last->usage.sleeps || !now->usage.is_known,
        .ends_period = sender == CLOCK_KIND_TASK,
        .period_ns = task_period_ns(clocks),
        .has_balance = clocks->balance_ns,
        .balance_ns = clocks->balance_ns ? LOAD(*clocks->balance_ns) : 0,
    };
}

struct signal_report clocks_take(struct clocks *clocks, enum clock_kind sender)
{
    struct clock_reading now = {.real_ns = sys_clock_ns(CLOCK_MONOTONIC),
                                .usage = usage_of(RUSAGE_THREAD)};
    read_cpu(clocks, &now);
    struct interval interval = interval_until(clocks, &now, sender);
    bool is_fresh = EXCHANGE(clocks->is_fresh, false);
    if (is_fresh)
        clocks->account = (struct account){.pending_kernel_ns = clocks->account.pending_kernel_ns,
                                           .ticks = spread(plan.grain.ticks_per_sample)};
    struct signal_report report = {.weight = weigh(plan.grain, &clocks->account, &interval),
                                   .has_slept = interval.has_slept};
    if (report.weight.drawn_ns)
        FETCH_ADD(*clocks->balance_ns, -report.weight.drawn_ns);
    if (!is_fresh && !interval.has_slept && clocks->last.real_ns)
        report.ready_ns = excess(now.real_ns - clocks->last.real_ns, interval.ns);
    clocks->last = now;
    if (is_fresh && !permission_refusal())
        begin_review_span(clocks, usage_of(RUSAGE_SELF).switches);
    clocks->signals += sender == CLOCK_KIND_TASK || !clocks->account.follows_task_clock;
    clocks->signals_since_review +=
        sender == CLOCK_KIND_TASK || !clocks->account.follows_task_clock;
    report.own_ns = review(clocks, sender);
    return report;
}

void clocks_finish(struct clocks *clocks)
{
    if (!exist(clocks) || !clocks->balance_ns)
        return;
    uint64_t before_ns = clocks->last.cpu_ns;
    clocks_skip(clocks);
    if (EXCHANGE(clocks->is_fresh, false))
        clocks->account = (struct account){0};
    FETCH_ADD(*clocks->balance_ns,
              weigh_end(&clocks->account, excess(clocks->last.cpu_ns, before_ns)));
}
