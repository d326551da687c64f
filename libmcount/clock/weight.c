#include "libmcount/clock/weight.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/sys.h"

/* A balance or a debt is settled a part at a time, so that it favours no one stack. */
enum { SAMPLES_TO_SETTLE = 4 };

/* By chance alone, a thread that often sleeps misses more ticks in a row for 2% of its time. */
enum { MOST_TICKS_MISSED = 3 };

/* By chance alone, about 1% of the kernel's time waits for a tick for more samples than this. */
enum { MOST_SAMPLES_IN_DEBT = 8 };

/* A task clock that is silent for this many of its periods in user code has been switched off. */
enum { MOST_SILENT_PERIODS = 32 };

static uint64_t most_weight(struct grain grain, uint64_t samples)
{
    return samples * grain_step_ns(grain) + MOST_TICKS_MISSED * grain.tick_ns;
}

/* A thread that is shorter than a tick may get no sample. So a thread's first sample weighs a whole
 * step. On average that makes up exactly for the threads that no tick meets, and for the time after
 * a thread's last tick.
 *
 * On a busy machine short threads tend to run between ticks, and the average is too low. So each
 * first sample also settles a part of its kind's balance. That is other threads' balance, so it
 * favours no part of this one. */
static void weigh_first_tick(struct grain grain, struct account *account,
                             const struct interval *interval, uint64_t most, struct weight *weight)
{
    int64_t used = (int64_t)weight->ns;
    int64_t ns = (int64_t)greatest(weight->ns, grain_step_ns(grain));
    if (interval->has_kind) {
        int64_t part = interval->balance_ns / SAMPLES_TO_SETTLE, room = (int64_t)most - ns;
        weight->drawn_ns = part < -ns ? -ns : part > room ? room : part;
        account->owed_ns += used - ns;
    }
    weight->ns = (uint64_t)(ns + weight->drawn_ns);
}

/* A sample weighs what the thread has used since the last one, as far as the ticks that met it can
 * stand for that. A thread that wakes just after each tick and sleeps before the next may use any
 * amount of time, of which this sample knows nothing. One that has not slept is not limited: it
 * missed ticks only because other threads had its CPU, and that favours no part of its work. */
static struct weight weigh_by_tick(struct grain grain, struct account *account,
                                   const struct interval *interval, uint64_t samples)
{
    /* A signal waits for the end of a system call. The time since its tick is the next sample's. */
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
    /* A period that ends just now may yet be signalled. */
    uint64_t closed = interval->ends_period ? open : excess(open, period / 8) / period * period;
    uint64_t user = interval->ends_period ? open / greatest((open + period / 2) / period, 1) : 0;
    account->open_ns -= closed;
    account->debt_ns += (int64_t)(closed - user);
    return user;
}

static uint64_t pay(struct account *account, uint64_t ns)
{
    account->debt_ns -= (int64_t)ns;
    return ns;
}

/* The task clock measures the time in user code and in the kernel. The ticks say on which stacks
 * the kernel's part was spent. */
static struct weight weigh_by_task_clock(struct grain grain, struct account *account,
                                         const struct interval *interval, uint64_t samples)
{
    struct weight weight = {.ns = close_periods(account, interval),
                            .samples = interval->ends_period};

    /* More than one tick in user code means that the signals were blocked. */
    uint64_t unheard = excess(interval->ticks - interval->kernel_ticks, 1) * grain.tick_ns;
    weight.ns += pay(account, least(unheard, positive_part(account->debt_ns)));

    uint64_t in_kernel =
        (samples * interval->kernel_ticks + interval->ticks / 2) / greatest(interval->ticks, 1);
    int64_t due = (int64_t)(in_kernel * grain_step_ns(grain));
    if (due > 0)
        weight.kernel_ns =
            pay(account, positive_part(due + (account->debt_ns - due) / SAMPLES_TO_SETTLE));
    weight.samples += weight.kernel_ns > 0 ? in_kernel : 0;

    /* As on the tick, a thread that has not slept misses ticks evenly in all of its work. */
    uint64_t most = MOST_SAMPLES_IN_DEBT * greatest(grain_step_ns(grain), interval->period_ns);
    if (interval->ends_period)
        *(account->has_slept ? &weight.missed_kernel_ns : &weight.kernel_ns) +=
            pay(account, excess(positive_part(account->debt_ns), most));
    weight.ns += weight.kernel_ns;
    return weight;
}

/* Until its first period ends, a thread is sampled on the tick, which times short threads rightly
 * on average. So among threads of one kind, the first period's sample stands only for the half
 * period that a thread will use after its last. */
static struct weight weigh_first_period(struct account *account, const struct interval *interval)
{
    uint64_t ns = interval->period_ns / 2;
    account->owed_ns += (int64_t)account->open_ns - (int64_t)ns;
    account->open_ns = 0;
    return (struct weight){.ns = ns, .samples = 1};
}

static void choose_clock(struct grain grain, struct account *account,
                         const struct interval *interval)
{
    account->silent_ticks = interval->ends_period
                                ? 0
                                : account->silent_ticks + interval->ticks - interval->kernel_ticks;
    bool is_silent = account->silent_ticks * grain.tick_ns >
                     MOST_SILENT_PERIODS * greatest(interval->period_ns, grain.tick_ns);
    account->follows_task_clock = interval->period_ns > 0 && !is_silent &&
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
        weight = !did_follow && interval->has_kind && interval->ticks == 0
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
    int64_t rest = account->owed_ns + account->debt_ns + (int64_t)(account->open_ns + ns);
    *account = (struct account){.has_begun = true};
    return rest;
}

struct silence weigh_silence(struct grain grain, uint64_t ns, uint32_t ticks)
{
    if (ns <= most_weight(grain, 1))
        return (struct silence){.tail_ns = ns};
    if (ticks * grain.tick_ns < most_weight(grain, 1))
        return (struct silence){.missed_ns = ns};
    /* A signal waits for the end of a system call, and the process may be ending in the middle. */
    return ns > 2 * grain_step_ns(grain) + 100 * NS_PER_MS ? (struct silence){.overdue_ns = ns}
                                                           : (struct silence){.tail_ns = ns};
}
