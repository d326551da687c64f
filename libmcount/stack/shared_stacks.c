#include "libmcount/stack/shared_stacks.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"

static uint32_t most_stacks, most_frames;

void shared_stacks_configure(uint32_t stacks, uint32_t depth)
{
    most_stacks = stacks;
    most_frames = depth;
}

struct stack_table *shared_stacks_open(struct shared_stacks *stacks)
{
    void *memory = stacks->table ? NULL : pages_get(stack_table_bytes(most_stacks, most_frames));
    if (memory)
        stacks->table = stack_table_in(memory, most_stacks, most_frames);
    return stacks->table;
}

void shared_stacks_add_locked(struct shared_stacks *stacks, const struct stack *stack,
                              const struct weights *weights)
{
    if (shared_stacks_open(stacks))
        stack_table_add(stacks->table, stack, weights);
    else
        losses_add(LOSS_STACKS_NO_MEMORY, 1);
}

void shared_stacks_copy_locked(struct shared_stacks *stacks)
{
    stacks->copied = stacks->table;
    if (stacks->copied)
        stack_table_copy(stacks->copied);
}

void shared_stacks_copy(struct shared_stacks *stacks)
{
    lock_enter(&stacks->lock);
    shared_stacks_copy_locked(stacks);
    lock_leave(&stacks->lock);
}

const struct stack_entry *shared_stacks_next_copied(const struct shared_stacks *stacks,
                                                    const struct stack_entry *entry)
{
    return stacks->copied ? stack_table_next_copied(stacks->copied, entry) : NULL;
}

void shared_stacks_forget_copied(struct shared_stacks *stacks, size_t count)
{
    lock_enter(&stacks->lock);
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(stacks, entry));) {
        struct weights part = {0};
        for (size_t i = 0; i < count; i++)
            part.of[i] = entry->weights.of[i];
        stack_table_lower(stacks->table, entry->handle, &part);
    }
    stacks->copied = NULL;
    lock_leave(&stacks->lock);
}

void shared_stacks_after_fork(struct shared_stacks *stacks)
{
    *stacks = (struct shared_stacks){0};
}
