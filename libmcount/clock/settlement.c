#include "libmcount/clock/settlement.h"

/* The largest gap between the samples and the clock, in steps, that a rotation carries over. Each
 * thread adds up to one, and on a busy machine a thread can miss several ticks in a row. */
enum { MOST_STEPS_CARRIED = 32 };

/* A gap of up to this many steps, or 1/100 of the sampled time, is sampling error and no loss. */
enum { STEPS_OF_CHANCE = 2, PART_OF_CHANCE = 100 };

static int64_t gap_of(const struct ledger *ledger)
{
    return ledger->used_ns - (int64_t)(ledger->user_ns + ledger->kernel_ns);
}

uint64_t settle_unknown_so_far(const struct ledger *ledger)
{
    return excess(positive_part(gap_of(ledger)), positive_part(ledger->pending_kernel_ns) +
                                                     ledger->tails_ns +
                                                     STEPS_OF_CHANCE * ledger->step_ns);
}

/* Adds pending kernel time to the kernel samples, at most doubling them. Returns their total. */
static uint64_t settle_pending_kernel(const struct ledger *ledger, struct settlement *settlement)
{
    if (ledger->pending_kernel_ns < 0)
        return excess(ledger->kernel_ns, (uint64_t)-ledger->pending_kernel_ns);
    uint64_t pending = least((uint64_t)ledger->pending_kernel_ns, positive_part(gap_of(ledger)));
    settlement->missed_kernel_ns = excess(pending, ledger->kernel_ns);
    return ledger->kernel_ns + pending - settlement->missed_kernel_ns;
}

/* A rotation leaves a small gap to the next file, whose samples will make up for it. Other files
 * spread it over their samples, and call a larger one unknown. */
struct settlement settle(const struct ledger *ledger)
{
    struct settlement settlement = SETTLEMENT_NONE;
    int64_t gap = gap_of(ledger);
    if (ledger->is_rotation &&
        (uint64_t)__builtin_llabs(gap) <= MOST_STEPS_CARRIED * ledger->step_ns) {
        settlement.carried_ns = gap;
        return settlement;
    }
    if (ledger->stands_for_others && gap <= (int64_t)ledger->step_ns)
        return settlement;

    uint64_t kernel = settle_pending_kernel(ledger, &settlement),
             sampled = ledger->user_ns + kernel;
    uint64_t rest = excess(positive_part(ledger->used_ns), settlement.missed_kernel_ns);
    settlement.exit_ns = ledger->is_end ? least(excess(rest, sampled), ledger->tails_ns) : 0;
    rest -= settlement.exit_ns;

    uint64_t chance = (ledger->is_end ? 0 : ledger->tails_ns) +
                      greatest(STEPS_OF_CHANCE * ledger->step_ns, sampled / PART_OF_CHANCE);
    if (sampled == 0 || rest > sampled + chance)
        settlement.unknown_ns = rest - sampled;
    settlement.user_scale = scale_between(rest - settlement.unknown_ns, sampled);
    settlement.kernel_scale =
        scale_between(scaled(kernel, settlement.user_scale), ledger->kernel_ns);
    return settlement;
}
