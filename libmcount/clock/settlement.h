/* Makes the samples of a window add up to the process's clock. This is arithmetic alone.
 * Context: anywhere. */
#ifndef LIBMCOUNT_CLOCK_SETTLEMENT_H
#define LIBMCOUNT_CLOCK_SETTLEMENT_H

#include "libmcount/base/arithmetic.h"

#include <stdbool.h>
#include <stdint.h>

struct ledger {
    int64_t used_ns;             /* by the process's clock, less the runtime's measured work */
    uint64_t user_ns, kernel_ns; /* the weight of the samples */
    int64_t pending_kernel_ns;   /* of all threads; see struct account */
    uint64_t tails_ns;           /* that threads have used since their last samples */
    uint64_t step_ns;            /* from one sample of the tick to the next */
    bool is_rotation, is_end;
    /* This child writes a file only because a tick happened to sample it. Its samples also stand
     * for the children that no tick sampled, so they are not scaled down. */
    bool stands_for_others;
};

struct settlement {
    uint64_t user_scale, kernel_scale; /* for the samples; see base/arithmetic.h */
    uint64_t missed_kernel_ns;         /* known to be the kernel's, but on no known stack */
    uint64_t exit_ns;                  /* after the last samples */
    uint64_t unknown_ns;
    int64_t carried_ns; /* left to the next window; negative if this one has too much */
};

/* Changes nothing, and adds nothing. */
#define SETTLEMENT_NONE \
    ((struct settlement){.user_scale = SCALE_OF_ONE, .kernel_scale = SCALE_OF_ONE})

struct settlement settle(const struct ledger *ledger);

/* The time that no later sample will stand for. */
uint64_t settle_unknown_so_far(const struct ledger *ledger);

#endif
