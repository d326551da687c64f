#include "libmcount/record/stacks.h"

#include "libmcount/base/losses.h"
#include "libmcount/record/backtrace.h"
#include "libmcount/record/timeline.h"

static struct ledger ledgers[STACKS_LEDGERS];

struct ledger *stacks_ledgers(void)
{
    return ledgers;
}

static bool try_to_add(struct ledger *ledger, const struct stack *stack, uint64_t ns)
{
    if (!lock_try(&ledger->lock))
        return false;
    struct stack_table *table = ledger_open(ledger);
    if (table)
        stack_table_add(table, stack, &(struct weights){{ns}});
    lock_leave(&ledger->lock);
    return table;
}

/* A table that is busy is passed over for the next. */
static bool add(const struct stack *stack, uint64_t ns)
{
    for (uint32_t i = 0; i < STACKS_LEDGERS; i++)
        if (try_to_add(&ledgers[(stack->thread - 1 + i) % STACKS_LEDGERS], stack, ns))
            return true;
    return false;
}

void stacks_sample(const ucontext_t *context, uint64_t ns)
{
    if (!tracers_are_on() || ns == 0)
        return;
    if (tracer_own) {
        struct stack stack = backtrace_of_signal(tracer_own, context);
        if (timeline_add_sample(&stack, ns) || add(&stack, ns))
            return;
    }
    losses_add(LOSS_STACKS_NO_MEMORY, 1);
}
