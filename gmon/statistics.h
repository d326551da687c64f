/* What a profile says of its CPU time beside the samples, for the runtime and the command alike.
 * docs/formats.md says what each means. Context: anywhere. */
#ifndef GMON_STATISTICS_H
#define GMON_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

enum statistic {
#define STATISTIC(id, name) id,
#include "gmon/statistics.def"
#undef STATISTIC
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
#define TICK_CAUSE(id, ...) id,
#include "gmon/tick_causes.def"
#undef TICK_CAUSE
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
