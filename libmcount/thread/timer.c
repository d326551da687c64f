/* The kernel looks at CPU timers only on its tick, so a signal stands for whole ticks, and a thread
 * shorter than one may get none. To time such threads too, a timer is due at once: every tick that
 * meets the thread sends a signal, and the first one weighs a whole tick. On average that makes up
 * exactly for the threads that no tick meets, and for the time after a thread's last tick. Later
 * signals weigh what the thread's clock says, as far as the ticks that met the thread can stand for
 * that. A long system call is one signal but many ticks. A thread that wakes just after each tick
 * and sleeps before the next may use any amount of time, of which the next signal knows nothing.
 * One that has not slept is not limited: it missed ticks only because other threads had its CPU,
 * and that favours no part of its work.
 *
 * On a busy machine short threads tend to run between ticks, and the average is too low. So threads
 * of one kind keep a balance of the time they used less the time they were given, and each first
 * signal settles a part of it. It is other threads' balance, so it favours no part of this one. A
 * thread enters its own figures when it ends, so one whose end we miss does not tilt the balance.
 */
#include "libmcount/thread/timer.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <sys/resource.h>

enum { NOTIFY_THREAD = 4, SIGNALS_TO_SETTLE = 4 };

/* By chance alone, a thread that often sleeps misses more ticks in a row for 2% of its time. */
enum { MOST_TICKS_MISSED = 3 };

struct kernel_sigevent {
    void *value;
    int signal_number, notify, tid;
    char unused[64 - sizeof(void *) - 3 * sizeof(int)];
};

static struct {
    int signal_number;
    uint32_t hz;
    uint64_t tick_ns;
    uint32_t ticks_per_signal;
} plan;

void timers_configure(int signal_number, uint32_t hz)
{
    uint64_t tick_ns = sys_clock_resolution_ns(CLOCK_MONOTONIC_COARSE);
    plan.signal_number = signal_number;
    plan.hz = hz;
    plan.tick_ns = tick_ns < NS_PER_MS ? NS_PER_MS : tick_ns;
    uint32_t ticks = hz ? (uint32_t)(NS_PER_SECOND / hz / plan.tick_ns) : 0;
    plan.ticks_per_signal = ticks ? ticks : 1;
}

uint32_t timers_hz(void)
{
    return plan.hz;
}

void timers_use_signal(int signal_number)
{
    STORE(plan.signal_number, signal_number);
}

int timers_signal(void)
{
    return LOAD(plan.signal_number);
}

bool timers_sent(const siginfo_t *info)
{
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &plan;
}

/* Successive answers cover 0 to `limit` - 1 evenly, so that rounding favours no thread. */
static uint64_t spread(uint32_t *sequence, uint64_t limit)
{
    return (uint32_t)(FETCH_ADD(*sequence, 0x9e3779b9U) + 0x80000000U) * limit >> 32;
}

static bool create(int *id, clockid_t clock, int tid, int signal_number, void *value)
{
    struct kernel_sigevent event = {value, signal_number, NOTIFY_THREAD, tid, {0}};
    return SYS(timer_create, clock, &event, id) == 0;
}

static void set(int id, uint64_t first_ns, uint64_t interval_ns)
{
    struct sys_time times[] = {sys_time_from_ns(interval_ns), sys_time_from_ns(first_ns)};
    SYS(timer_settime, id, 0, times, NULL);
}

int timers_send_later(int signal_number, uint64_t ns)
{
    int id = 0;
    if (!create(&id, CLOCK_MONOTONIC, sys_tid(), signal_number, NULL))
        return -1;
    set(id, ns, 0);
    return id;
}

void cpu_timer_skip(struct cpu_timer *timer)
{
    STORE(timer->accounted_ns, sys_clock_ns(timer->clock));
    STORE(timer->ticked_ns, sys_clock_ns(sys_tick_clock(timer->clock)));
}

bool cpu_timer_create(struct cpu_timer *timer, int tid)
{
    static uint32_t sequence;
    if (EXCHANGE(timer->exists, false))
        SYS(timer_delete, timer->id);
    else
        timer->carried = spread(&sequence, NS_PER_SECOND);

    timer->balance_ns = NULL;
    timer->owed_ns = 0;
    timer->signal_number = timers_signal();
    timer->clock = sys_thread_clock(tid);
    if (!create(&timer->id, CLOCK_THREAD_CPUTIME_ID, tid, timer->signal_number, &plan))
        return false;
    cpu_timer_skip(timer);
    STORE(timer->exists, true);
    return true;
}

uint64_t timers_step_ns(void)
{
    return plan.ticks_per_signal * plan.tick_ns;
}

void cpu_timer_arm(struct cpu_timer *timer)
{
    static uint32_t sequence;
    if (!LOAD(timer->exists))
        return;
    STORE(timer->has_fired, false);
    cpu_timer_skip(timer);
    set(timer->id, 1 + spread(&sequence, plan.ticks_per_signal) * plan.tick_ns,
        plan.ticks_per_signal > 1 ? timers_step_ns() : plan.tick_ns / 4);
}

void cpu_timer_disarm(const struct cpu_timer *timer)
{
    if (LOAD(timer->exists))
        set(timer->id, 0, 0);
}

static uint64_t excess(uint64_t ns, uint64_t over)
{
    return ns > over ? ns - over : 0;
}

static uint64_t most_weight(uint64_t samples)
{
    return samples * timers_step_ns() + MOST_TICKS_MISSED * plan.tick_ns;
}

struct unsampled cpu_timer_unsampled(const struct cpu_timer *timer)
{
    if (!LOAD(timer->exists))
        return (struct unsampled){0, 0};
    uint64_t ns = excess(sys_clock_ns(timer->clock), LOAD(timer->accounted_ns));
    if (ns <= most_weight(1))
        return (struct unsampled){0, 0};
    if (excess(sys_clock_ns(sys_tick_clock(timer->clock)), LOAD(timer->ticked_ns)) < most_weight(1))
        return (struct unsampled){.missed_ns = ns};
    return (struct unsampled){.overdue_ns = ns > 2 * timers_step_ns() + 100 * NS_PER_MS ? ns : 0};
}

static uint64_t take_elapsed_ns(struct cpu_timer *timer)
{
    uint64_t now = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (now == 0) /* a sandbox forbids reading the clock */
        return timers_step_ns();
    return excess(now, EXCHANGE(timer->accounted_ns, now));
}

static uint64_t take_samples(struct cpu_timer *timer)
{
    uint64_t now = sys_clock_ns(sys_tick_clock(timer->clock));
    uint64_t ns = excess(now, EXCHANGE(timer->ticked_ns, now));
    uint64_t samples = (ns + timers_step_ns() / 2) / timers_step_ns();
    return samples ? samples : 1;
}

/* Whether the calling thread has slept since its last signal, or may have. */
static bool take_has_slept(struct cpu_timer *timer)
{
    struct {
        struct sys_time user, system;
        long others[12], sleeps, preemptions;
    } usage = {0};
    bool is_known = SYS(getrusage, RUSAGE_THREAD, &usage) == 0;
    return EXCHANGE(timer->sleeps, usage.sleeps) != usage.sleeps || !is_known;
}

static uint64_t first_weight(struct cpu_timer *timer, int64_t elapsed, int64_t most)
{
    int64_t weight = elapsed > (int64_t)timers_step_ns() ? elapsed : (int64_t)timers_step_ns();
    if (timer->balance_ns) {
        int64_t part = LOAD(*timer->balance_ns) / SIGNALS_TO_SETTLE;
        part = part < -weight ? -weight : part > most - weight ? most - weight : part;
        FETCH_ADD(*timer->balance_ns, -part);
        timer->owed_ns += elapsed - weight;
        weight += part;
    }
    return (uint64_t)weight;
}

struct signal_weight cpu_timer_take(struct cpu_timer *timer)
{
    uint64_t elapsed = take_elapsed_ns(timer);
    uint64_t samples = take_samples(timer);
    uint64_t most = most_weight(samples);
    if (!take_has_slept(timer) && elapsed > most)
        most = elapsed;
    uint64_t missed = excess(elapsed, most);
    uint64_t ns = elapsed - missed;
    if (!EXCHANGE(timer->has_fired, true))
        ns = first_weight(timer, (int64_t)ns, (int64_t)most);
    return (struct signal_weight){ns, missed, samples};
}

void cpu_timer_finish(struct cpu_timer *timer)
{
    if (timer->exists && timer->balance_ns)
        FETCH_ADD(*timer->balance_ns, timer->owed_ns + (int64_t)take_elapsed_ns(timer));
}

uint64_t cpu_timer_units(struct cpu_timer *timer, uint64_t ns)
{
    uint64_t billionths = ns % NS_PER_SECOND * plan.hz + timer->carried;
    timer->carried = billionths % NS_PER_SECOND;
    return ns / NS_PER_SECOND * plan.hz + billionths / NS_PER_SECOND;
}

uint64_t timers_ns_of_units(uint64_t units)
{
    return units * (NS_PER_SECOND / plan.hz);
}
