/* An event buffer that threads share. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_STACK_SHARED_EVENTS_H
#define LIBMCOUNT_STACK_SHARED_EVENTS_H

#include "libmcount/base/lock.h"
#include "libmcount/table/event_buffer.h"

/* Its buffer has no bytes until it is started. */
struct shared_events {
    struct lock lock;
    struct event_buffer buffer;
    uint64_t copied_end;
};

/* Without memory it tells the user that `what` gets no timeline. Context: ordinary. */
void shared_events_start(struct shared_events *events, const char *what);

/* Nanoseconds since 1970, by a clock that is not set back. */
uint64_t events_now(void);

/* Adds a sample of `ns` at that time; `detail_ns` is the event's kernel_ns or since_ns. If there is
 * no room, it adds a loss and returns false. */
bool shared_events_add_sample(struct shared_events *events, const struct stack *stack, uint64_t ns,
                              uint64_t detail_ns, uint64_t time_ns);

/* The rest are for one thread at a time. */

/* Records which events there are now, for the next two functions. False if there are none. */
bool shared_events_copy(struct shared_events *events);

/* Goes through those: `*position` starts at 0, and NULL ends it. It needs no lock. */
const struct event *shared_events_next_copied(const struct shared_events *events,
                                              uint64_t *position);
void shared_events_forget_copied(struct shared_events *events);

void shared_events_after_fork(struct shared_events *events);

#endif
