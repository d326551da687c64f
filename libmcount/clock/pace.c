#include "libmcount/clock/pace.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/sys.h"

/* In a virtual machine a sample can cost 55 us, and a switch 15 us more than without the clock. */
#define SHORTEST_MEAN_NS (1250 * NS_PER_US)
#define LONGEST_MEAN_NS (4 * NS_PER_MS)
#define LEAST_NS_PER_SWITCH (150 * NS_PER_US)
enum { MOST_SWITCHES_PER_SECOND = 4000 };

/* The period grows with the process's CPU time, and is this part of it. */
enum { PERIODS_SO_FAR = 50 };

enum { FEWEST_SIGNALS = 16, SWITCHES_OF_EARLY_REVIEW = 256 };

#define RATION_NS (20 * NS_PER_MS)
enum { RATIONS_IN_STORE = 64 };

/* Any one period may be in step with the program, and then all of its samples meet one place. So it
 * lasts for the square root of the samples so far, which is the size of their chance error. */
bool pace_wants_review(uint64_t total, uint32_t recent, uint64_t switches, bool has_task_clock)
{
    if (!has_task_clock)
        return recent >= FEWEST_SIGNALS;
    return (recent >= FEWEST_SIGNALS && (uint64_t)recent * recent >= total) ||
           switches >= greatest(SWITCHES_OF_EARLY_REVIEW,
                                recent * (SHORTEST_MEAN_NS / LEAST_NS_PER_SWITCH));
}

/* A quiet server does little between two sleeps, but it is the very program that falls in step with
 * the tick, and all of its switches together cost little. The limits are stricter for a thread that
 * is on the tick, so that one near them does not go to and fro. */
bool pace_switches_too_often(const struct conduct *conduct, uint64_t all_switches,
                             bool has_task_clock)
{
    uint64_t caution = has_task_clock ? 1 : 2;
    return conduct->switches * LEAST_NS_PER_SWITCH * caution > conduct->cpu_ns &&
           all_switches * (NS_PER_SECOND / MOST_SWITCHES_PER_SECOND) * caution > conduct->real_ns;
}

/* A thread that mostly sleeps keeps the short period, as its samples are few in a second. */
uint64_t pace_mean_ns(uint32_t hz, uint64_t process_cpu_ns, const struct conduct *conduct)
{
    if (hz > 0)
        return greatest(NS_PER_SECOND / hz, SHORTEST_MEAN_NS);
    uint64_t longest = LONGEST_MEAN_NS;
    if (conduct->sleeps > 0 && conduct->cpu_ns < conduct->real_ns)
        longest = scaled(longest, scale_between(conduct->cpu_ns, conduct->real_ns));
    return greatest(least(process_cpu_ns / PERIODS_SO_FAR, longest), SHORTEST_MEAN_NS);
}

uint64_t pace_draw_ns(uint64_t mean_ns, uint32_t random)
{
    return mean_ns * 4 / 5 + (mean_ns * 2 / 5 * random >> 32);
}

bool pace_take_ration(uint64_t *paid_until_ns, uint64_t now_ns)
{
    uint64_t until = greatest(*paid_until_ns, now_ns) + RATION_NS;
    if (until > now_ns + RATIONS_IN_STORE * RATION_NS)
        return false;
    *paid_until_ns = until;
    return true;
}
