#include "libmcount/record/stacks.h"

#include "libmcount/base/losses.h"
#include "libmcount/record/backtrace.h"
#include "libmcount/record/timeline.h"

static struct ledger ledgers[STACKS_LEDGERS];

struct ledger *stacks_ledgers(void)
{
    return ledgers;
}

/* A table that is busy is passed over for the next. All CPUs tick at once, so on a large machine
 * every table can be busy; but each holder has signals blocked and waits for nothing. */
static struct ledger *enter_ledger(uint32_t thread)
{
    for (uint32_t i = 0; i < STACKS_LEDGERS; i++)
        if (lock_try(&ledgers[(thread - 1 + i) % STACKS_LEDGERS].lock))
            return &ledgers[(thread - 1 + i) % STACKS_LEDGERS];
    struct ledger *own = &ledgers[(thread - 1) % STACKS_LEDGERS];
    lock_enter(&own->lock);
    return own;
}

static bool add(const struct stack *stack, uint64_t ns)
{
    struct ledger *ledger = enter_ledger(stack->thread);
    /* The first table got its memory at the start. */
    if (!ledger_open(ledger) && ledger != ledgers) {
        lock_leave(&ledger->lock);
        ledger = ledgers;
        lock_enter(&ledger->lock);
    }
    struct stack_table *table = ledger_open(ledger);
    if (table)
        stack_table_add(table, stack, &(struct weights){{ns}});
    lock_leave(&ledger->lock);
    return table;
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
