#include "libmcount/clock/weight.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/sys.h"

/* A sample takes 1/4 of the balance or of the pending kernel time, so no one stack gets it all. */
enum { SAMPLES_TO_SETTLE = 4 };

/* By chance, a thread that often sleeps spends 2% of its time in longer runs of missed ticks. */
enum { MOST_TICKS_MISSED = 3 };

/* Only about 1% of kernel time stays pending for more samples than this by chance. */
enum { MOST_SAMPLES_PENDING = 8 };

/* A task clock that sends no signal for this many periods of user time has been switched off. */
enum { MOST_PERIODS_UNSIGNALLED = 32 };

static uint64_t most_weight(struct grain grain, uint64_t samples)
{
    return samples * grain_step_ns(grain) + MOST_TICKS_MISSED * grain.tick_ns;
}

/* A thread that is shorter than a tick may get no sample. So a thread's first sample weighs at
 * least a whole step. On average that makes up exactly for the threads that get none, and for the
 * time after a thread's last tick.
 *
 * On a busy machine short threads tend to run between ticks, and the average is too low. So each
 * first sample also takes a part of the shared balance. The balance comes from other threads, so it
 * does not depend on where this one was sampled. */
static void weigh_first_tick(struct grain grain, struct account *account,
                             const struct interval *interval, uint64_t most, struct weight *weight)
{
    int64_t used = (int64_t)weight->ns;
    int64_t ns = (int64_t)greatest(weight->ns, grain_step_ns(grain));
    if (interval->has_balance) {
        int64_t part = interval->balance_ns / SAMPLES_TO_SETTLE, room = (int64_t)most - ns;
        weight->drawn_ns = part < -ns ? -ns : part > room ? room : part;
        account->for_balance_ns += used - ns;
    }
    weight->ns = (uint64_t)(ns + weight->drawn_ns);
}

/* A sample weighs the CPU time since the last one. If the thread has slept, the weight is capped by
 * the number of ticks: a thread that wakes just after each tick and sleeps before the next can use
 * any amount of time in code that no sample sees. A thread that has not slept missed ticks only by
 * being preempted, which is equally likely in all its code, so it has no cap. */
static struct weight weigh_by_tick(struct grain grain, struct account *account,
                                   const struct interval *interval, uint64_t samples)
{
    /* A system call delays the signal. The time since the tick is left for the next sample. */
    uint64_t late =
        account->has_slept
            ? 0
            : least(excess(account->open_ns, samples * grain_step_ns(grain)), grain.tick_ns);
    account->open_ns -= late;
    uint64_t most = most_weight(grain, samples);
    most = account->has_slept ? most : greatest(most, account->open_ns);
    struct weight weight = {.ns = least(account->open_ns, most),
                            .samples = samples,
                            .is_by_tick = true,
                            .missed_ns = excess(account->open_ns, most)};
    if (!account->has_begun)
        weigh_first_tick(grain, account, interval, most, &weight);
    weight.kernel_ns = weight.ns * interval->kernel_ticks / greatest(interval->ticks, 1);
    account->open_ns = late;
    return weight;
}

/* The task clock signals only if its period ends in user code. So each period that has ended
 * without a signal stands for time in the kernel. Returns the weight of this signal's period. */
static uint64_t close_periods(struct account *account, const struct interval *interval)
{
    uint64_t period = interval->period_ns, open = account->open_ns;
    /* The signal of a period that has only just ended may still be on its way. */
    uint64_t closed = interval->ends_period ? open : excess(open, period / 8) / period * period;
    uint64_t user = interval->ends_period ? open / greatest((open + period / 2) / period, 1) : 0;
    account->open_ns -= closed;
    account->pending_kernel_ns += (int64_t)(closed - user);
    return user;
}

static uint64_t take_pending(struct account *account, uint64_t ns)
{
    account->pending_kernel_ns -= (int64_t)ns;
    return ns;
}

/* The task clock measures the time in user code and in the kernel. The ticks say on which stacks
 * the kernel's part was spent. */
static struct weight weigh_by_task_clock(struct grain grain, struct account *account,
                                         const struct interval *interval, uint64_t samples)
{
    struct weight weight = {.ns = close_periods(account, interval),
                            .samples = interval->ends_period};

    /* More than one tick in user code means that the signal was blocked. The periods that ended
     * meanwhile were user time, so they are taken back from the pending kernel time. */
    uint64_t blocked = excess(interval->ticks - interval->kernel_ticks, 1) * grain.tick_ns;
    weight.ns += take_pending(account, least(blocked, positive_part(account->pending_kernel_ns)));

    uint64_t in_kernel =
        (samples * interval->kernel_ticks + interval->ticks / 2) / greatest(interval->ticks, 1);
    int64_t due = (int64_t)(in_kernel * grain_step_ns(grain));
    if (due > 0)
        weight.kernel_ns = take_pending(
            account, positive_part(due + (account->pending_kernel_ns - due) / SAMPLES_TO_SETTLE));
    weight.samples += weight.kernel_ns > 0 ? in_kernel : 0;

    /* Kernel time that has been pending for too long gets no stack if the thread has slept.
     * Otherwise it goes to this stack, for the reason given at weigh_by_tick. */
    uint64_t most = MOST_SAMPLES_PENDING * greatest(grain_step_ns(grain), interval->period_ns);
    if (interval->ends_period)
        *(account->has_slept ? &weight.missed_kernel_ns : &weight.kernel_ns) +=
            take_pending(account, excess(positive_part(account->pending_kernel_ns), most));
    weight.ns += weight.kernel_ns;
    return weight;
}

/* Until its first period ends, a thread is sampled on the tick, which on average already accounts
 * for that time. So with a shared balance, the first period's sample weighs only half a period: the
 * mean time that a thread uses after its last sample. */
static struct weight weigh_first_period(struct account *account, const struct interval *interval)
{
    uint64_t ns = interval->period_ns / 2;
    account->for_balance_ns += (int64_t)account->open_ns - (int64_t)ns;
    account->open_ns = 0;
    return (struct weight){.ns = ns, .samples = 1};
}

static void choose_clock(struct grain grain, struct account *account,
                         const struct interval *interval)
{
    account->ticks_since_signal =
        interval->ends_period
            ? 0
            : account->ticks_since_signal + interval->ticks - interval->kernel_ticks;
    bool is_stalled = account->ticks_since_signal * grain.tick_ns >
                      MOST_PERIODS_UNSIGNALLED * greatest(interval->period_ns, grain.tick_ns);
    account->follows_task_clock = interval->period_ns > 0 && !is_stalled &&
                                  (account->follows_task_clock || interval->ends_period);
}

struct weight weigh(struct grain grain, struct account *account, const struct interval *interval)
{
    bool did_follow = account->follows_task_clock;
    choose_clock(grain, account, interval);
    account->open_ns += interval->ns;
    account->has_slept |= interval->has_slept;

    /* Some kernels do not count ticks, but the tick's signal still shows that there was one. */
    bool is_tick_alone = !interval->ends_period && !account->follows_task_clock;
    account->ticks += interval->ticks ? interval->ticks : is_tick_alone;
    uint64_t samples = account->ticks / grain.ticks_per_sample;
    account->ticks %= grain.ticks_per_sample;

    struct weight weight = {0};
    if (account->follows_task_clock)
        weight = !did_follow && interval->has_balance && interval->ticks == 0
                     ? weigh_first_period(account, interval)
                     : weigh_by_task_clock(grain, account, interval, samples);
    else if (samples > 0)
        weight = weigh_by_tick(grain, account, interval, samples);
    account->has_begun |= weight.samples > 0;
    account->has_slept &= !weight.is_by_tick && !interval->ends_period;
    return weight;
}

int64_t weigh_end(struct account *account, uint64_t ns)
{
    int64_t rest =
        account->for_balance_ns + account->pending_kernel_ns + (int64_t)(account->open_ns + ns);
    *account = (struct account){.has_begun = true};
    return rest;
}

struct backlog weigh_backlog(struct grain grain, uint64_t ns, uint32_t ticks)
{
    if (ns <= most_weight(grain, 1))
        return (struct backlog){.tail_ns = ns};
    if (ticks * grain.tick_ns < most_weight(grain, 1))
        return (struct backlog){.missed_ns = ns};
    /* A long system call delays the signal too, so only a long delay counts as a blocked signal. */
    return ns > 2 * grain_step_ns(grain) + 100 * NS_PER_MS ? (struct backlog){.overdue_ns = ns}
                                                           : (struct backlog){.tail_ns = ns};
}
