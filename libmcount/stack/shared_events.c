#include "libmcount/stack/shared_events.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"

enum { BUFFER_BYTES = 16 << 20 };

void shared_events_start(struct shared_events *events, const char *what)
{
    events->buffer = (struct event_buffer){pages_get_wiped(BUFFER_BYTES), BUFFER_BYTES, 0, 0};
    if (!events->buffer.bytes)
        message("ignoring MCOUNT_TIMELINE for %s: out of memory", what);
}

uint64_t events_now(void)
{
    static _Alignas(8) uint64_t offset_ns;
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
    if (!LOAD(offset_ns))
        STORE(offset_ns, sys_clock_ns(CLOCK_REALTIME) - now);
    return now + LOAD(offset_ns);
}

bool shared_events_add_sample(struct shared_events *events, const struct stack *stack, uint64_t ns,
                              uint64_t detail_ns, uint64_t time_ns)
{
    struct new_event event = {EVENT_SAMPLE, time_ns, ns, *stack, "", "", 0, 0, detail_ns};
    lock_enter(&events->lock);
    bool is_added = event_buffer_add(&events->buffer, &event, &(uint64_t){0});
    lock_leave(&events->lock);
    if (!is_added)
        losses_add(LOSS_SAMPLE_TIMES, 1);
    return is_added;
}

bool shared_events_copy(struct shared_events *events)
{
    lock_enter(&events->lock);
    events->copied_end = events->buffer.end;
    lock_leave(&events->lock);
    return events->copied_end > events->buffer.first;
}

const struct event *shared_events_next_copied(const struct shared_events *events,
                                              uint64_t *position)
{
    *position = *position ? *position : events->buffer.first;
    return event_buffer_next(&events->buffer, position, events->copied_end);
}

void shared_events_forget_copied(struct shared_events *events)
{
    lock_enter(&events->lock);
    events->buffer.first = events->copied_end;
    lock_leave(&events->lock);
}

void shared_events_after_fork(struct shared_events *events)
{
    events->buffer.first = events->buffer.end = events->copied_end = 0;
}
