/* Makes the samples of a window add up to the process's clock. This is arithmetic alone.
 * Context: anywhere. */
#ifndef LIBMCOUNT_CLOCK_SETTLEMENT_H
#define LIBMCOUNT_CLOCK_SETTLEMENT_H

#include "libmcount/base/arithmetic.h"

#include <stdbool.h>
#include <stdint.h>

struct ledger {
    int64_t used_ns;             /* by the clock, less what was measured and not sampled */
    uint64_t user_ns, kernel_ns; /* the weight of the samples */
    int64_t debt_ns;             /* of all threads; see struct account */
    uint64_t tails_ns;           /* that threads have used since their last samples */
    uint64_t step_ns;
    bool is_rotation, is_end;
    /* A child that has a file only because a tick met it also stands for those that none met. */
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
