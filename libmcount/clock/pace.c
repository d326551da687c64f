#include "libmcount/clock/pace.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/sys.h"

/* In a virtual machine a sample can cost 55 us, and a switch 15 us more than without the clock. */
#define SHORTEST_MEAN_NS (1250 * NS_PER_US)
#define LONGEST_MEAN_NS (4 * NS_PER_MS)
#define LEAST_NS_PER_SWITCH (150 * NS_PER_US)
enum { MOST_SWITCHES_PER_SECOND = 4000 };

/* The mean period is the process's CPU time so far divided by this, within the limits above. */
enum { PERIODS_SO_FAR = 50 };

enum { FEWEST_SIGNALS = 16, SWITCHES_OF_EARLY_REVIEW = 256 };

#define NS_PER_TOKEN (20 * NS_PER_MS)
enum { MOST_TOKENS = 64 };

/* A period may happen to match a loop in the program, and then all its samples hit the same code.
 * So a period is kept for only the square root of the number of samples so far: the bias is then no
 * larger than the sampling error. A burst of context switches brings the review forward. */
bool pace_wants_review(uint64_t total, uint32_t recent, uint64_t switches, bool has_task_clock)
{
    if (!has_task_clock)
        return recent >= FEWEST_SIGNALS;
    return (recent >= FEWEST_SIGNALS && (uint64_t)recent * recent >= total) ||
           switches >= greatest(SWITCHES_OF_EARLY_REVIEW,
                                recent * (SHORTEST_MEAN_NS / LEAST_NS_PER_SWITCH));
}

/* Both the thread and the process must switch often. A mostly idle server runs only briefly between
 * switches, but has few in total, and it needs the task clock because it tends to run in step with
 * the tick. The limits are halved for a thread on the tick, as hysteresis.
 *
 * A thread that sleeps often is judged by its sleeps alone. Another program may preempt it for a
 * while, and on the tick it might never get the signal that would bring the task clock back. */
bool pace_switches_too_often(const struct activity *activity, uint64_t all_switches,
                             bool has_task_clock)
{
    uint64_t strictness = has_task_clock ? 1 : 2;
    bool sleeps_often = activity->sleeps * (10 * NS_PER_MS) > activity->real_ns;
    return (sleeps_often ? activity->sleeps : activity->switches) * LEAST_NS_PER_SWITCH *
                   strictness >
               activity->cpu_ns &&
           all_switches * (NS_PER_SECOND / MOST_SWITCHES_PER_SECOND) * strictness >
               activity->real_ns;
}

/* A thread that mostly sleeps keeps a short period, since it takes few samples a second anyway. */
uint64_t pace_mean_ns(uint32_t hz, uint64_t process_cpu_ns, const struct activity *activity)
{
    if (hz > 0)
        return greatest(NS_PER_SECOND / hz, SHORTEST_MEAN_NS);
    uint64_t longest = LONGEST_MEAN_NS;
    if (activity->sleeps > 0 && activity->cpu_ns < activity->real_ns)
        longest = scaled(longest, scale_between(activity->cpu_ns, activity->real_ns));
    return greatest(least(process_cpu_ns / PERIODS_SO_FAR, longest), SHORTEST_MEAN_NS);
}

uint64_t pace_draw_ns(uint64_t mean_ns, uint32_t random)
{
    return mean_ns * 4 / 5 + (mean_ns * 2 / 5 * random >> 32);
}

bool pace_take_token(uint64_t *full_at_ns, uint64_t now_ns)
{
    uint64_t until = greatest(*full_at_ns, now_ns) + NS_PER_TOKEN;
    if (until > now_ns + MOST_TOKENS * NS_PER_TOKEN)
        return false;
    *full_at_ns = until;
    return true;
}
