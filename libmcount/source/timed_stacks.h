/* The samples of a source that gives each one weight. Those with a time are on the timeline, while
 * that is on and has room. The rest are in a table. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_SOURCE_TIMED_STACKS_H
#define LIBMCOUNT_SOURCE_TIMED_STACKS_H

#include "libmcount/source/source.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"

struct timed_stacks {
    struct shared_stacks untimed;
    struct shared_events timed;
};

/* `end_ns` is 0 for weight that has no place on the timeline. `since_ns` is as in struct event. */
void timed_stacks_add(struct timed_stacks *stacks, const struct stack *stack, uint64_t ns,
                      uint64_t since_ns, uint64_t end_ns);

/* As in struct source. */
bool timed_stacks_collect(struct timed_stacks *stacks);
void timed_stacks_visit(const struct timed_stacks *stacks, const struct sample_visitor *visitor);
void timed_stacks_commit(struct timed_stacks *stacks);
void timed_stacks_after_fork(struct timed_stacks *stacks);

#endif
