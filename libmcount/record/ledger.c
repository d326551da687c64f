#include "libmcount/record/ledger.h"

#include "libmcount/base/pages.h"

static uint32_t most_stacks, most_frames;

void ledgers_start(uint32_t stacks, uint32_t depth)
{
    most_stacks = stacks;
    most_frames = depth;
}

struct stack_table *ledger_open(struct ledger *ledger)
{
    void *memory = ledger->table ? NULL : pages_get(stack_table_bytes(most_stacks, most_frames));
    if (memory)
        ledger->table = stack_table_in(memory, most_stacks, most_frames);
    return ledger->table;
}

void ledger_copy(struct ledger *ledger)
{
    lock_enter(&ledger->lock);
    ledger->copied = ledger->table;
    if (ledger->copied)
        stack_table_copy(ledger->copied);
    lock_leave(&ledger->lock);
}

const struct stack_entry *ledger_next_copied(const struct ledger *ledger,
                                             const struct stack_entry *entry)
{
    return ledger->copied ? stack_table_next_copied(ledger->copied, entry) : NULL;
}

void ledger_forget_copied(struct ledger *ledger, size_t count)
{
    lock_enter(&ledger->lock);
    for (const struct stack_entry *entry = NULL; (entry = ledger_next_copied(ledger, entry));) {
        struct weights part = {0};
        for (size_t i = 0; i < count; i++)
            part.of[i] = entry->weights.of[i];
        stack_table_lower(ledger->table, entry->handle, &part);
    }
    ledger->copied = NULL;
    lock_leave(&ledger->lock);
}

void ledger_clear(struct ledger *ledger)
{
    lock_enter(&ledger->lock);
    if (ledger->table)
        stack_table_clear(ledger->table);
    lock_leave(&ledger->lock);
}

void ledger_restart(struct ledger *ledger)
{
    pages_put(ledger->table, stack_table_bytes(most_stacks, most_frames));
    *ledger = (struct ledger){0};
}
