/* What a profile says of its CPU time beside the samples, for the runtime and the command alike.
 * docs/pprof.md says what each means. Context: anywhere. */
#ifndef GMON_STATISTICS_H
#define GMON_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

/* Each of these adds up over processes and over windows. */
enum statistic {
    STAT_PAGE_FAULTS,
    STAT_READY_NS,   /* that threads could have run, but had no CPU */
    STAT_MISSED_NS,  /* that threads used between the ticks, and that no sample stands for */
    STAT_UNHEARD_NS, /* that threads used with the sampling signal blocked, up to the end */
    STAT_FORKS,
    STAT_TICK_SAMPLES,   /* taken while the thread had only the tick */
    STAT_PACED_SAMPLES,  /* those of them that found a thread that busy-waits on a clock */
    STAT_SQUARED_WEIGHT, /* of all samples, in square microseconds */
    STATISTICS
};

struct statistics {
    _Alignas(8) uint64_t of[STATISTICS];
};

/* Files of every release have these names, so none may change. */
extern const char *const statistic_names[STATISTICS];

/* Whether the samples of a thread that polls a clock are too many to be passed over. */
static inline bool statistics_show_pacing(uint64_t paced_samples, uint64_t samples)
{
    return paced_samples >= 20 && paced_samples >= samples / 4;
}

#define PACING_WARNING                                                                             \
    "a thread watches a clock and never sleeps, so it may be in step with the kernel's tick: its " \
    "shares of time cannot be trusted, but its call counts can"

/* Why a thread is sampled on the tick, and not on the task clock. */
enum tick_cause {
    TICK_NO_CAUSE,
    TICK_CHOSEN,
    TICK_FILTER,
    TICK_PARANOID,
    TICK_POLICY,
    TICK_MISSING,
    TICK_NO_PROC,
    TICK_SIGNAL,
    TICK_RESOURCES,
    TICK_SWITCHES,
    TICK_SHORT_LIVES,
    TICK_CROWD,
    TICK_CAUSES
};

struct tick_cause_descriptor {
    const char *name;   /* in files, so it may not change */
    const char *reason; /* follows "because" */
    const char *cure;   /* follows CURE_OF_TICK; or NULL */
};

#define CURE_OF_TICK "for a clock that cannot fall in step, "

extern const struct tick_cause_descriptor tick_causes[TICK_CAUSES];

#endif
