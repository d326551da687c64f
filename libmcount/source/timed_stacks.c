#include "libmcount/source/timed_stacks.h"

void timed_stacks_add(struct timed_stacks *stacks, const struct stack *stack, uint64_t ns,
                      uint64_t since_ns, uint64_t end_ns)
{
    if (stacks->timed.buffer.bytes && end_ns &&
        shared_events_add_sample(&stacks->timed, stack, ns, since_ns, end_ns))
        return;
    lock_enter(&stacks->untimed.lock);
    shared_stacks_add_locked(&stacks->untimed, stack, &(struct weights){{ns}});
    lock_leave(&stacks->untimed.lock);
}

bool timed_stacks_collect(struct timed_stacks *stacks)
{
    shared_stacks_copy(&stacks->untimed);
    return shared_events_copy(&stacks->timed) || shared_stacks_next_copied(&stacks->untimed, NULL);
}

void timed_stacks_visit(const struct timed_stacks *stacks, const struct sample_visitor *visitor)
{
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(&stacks->untimed, entry));)
        visitor->visit(&(struct sample){stack_of_entry(entry), entry->weights.of, NULL},
                       visitor->context);
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(&stacks->timed, &position));)
        visitor->visit(
            &(struct sample){stack_of_event(event), (uint64_t[]){event->amount_ns, 0}, event},
            visitor->context);
}

void timed_stacks_commit(struct timed_stacks *stacks)
{
    shared_stacks_forget_copied(&stacks->untimed, 1);
    shared_events_forget_copied(&stacks->timed);
}

void timed_stacks_after_fork(struct timed_stacks *stacks)
{
    shared_stacks_after_fork(&stacks->untimed);
    shared_events_after_fork(&stacks->timed);
}
