#include "libmcount/record/timeline.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/record/backtrace.h"

enum { BUFFER_BYTES = 16 << 20, NAME_BYTES = 255, TEXT_BYTES = 4095 };

static struct track {
    struct lock lock;
    struct event_buffer events;
    uint64_t copied_end;
} tracks[2];

static struct track *const samples = &tracks[0];
static struct track *const markers = &tracks[1];

static _Alignas(8) uint64_t clock_offset_ns;

bool timeline_start(void)
{
    char *memory = pages_get(COUNT_OF(tracks) * BUFFER_BYTES);
    for (size_t i = 0; memory && i < COUNT_OF(tracks); i++)
        tracks[i].events = (struct event_buffer){memory + i * BUFFER_BYTES, BUFFER_BYTES, 0, 0};
    return memory;
}

bool timeline_is_on(void)
{
    return markers->events.bytes;
}

uint64_t timeline_now(void)
{
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
    if (!LOAD(clock_offset_ns))
        STORE(clock_offset_ns, sys_clock_ns(CLOCK_REALTIME) - now);
    return now + LOAD(clock_offset_ns);
}

/* Returns the event's position plus 1, or 0. */
static uint64_t add(struct track *track, const struct new_event *event, enum loss if_full)
{
    uint64_t position = 0;
    lock_enter(&track->lock);
    bool is_added = event_buffer_add(&track->events, event, &position);
    lock_leave(&track->lock);
    if (!is_added)
        losses_add(if_full, 1);
    return is_added ? position + 1 : 0;
}

bool timeline_add_sample(const struct stack *stack, uint64_t ns)
{
    return timeline_is_on() &&
           add(samples, &(struct new_event){EVENT_SAMPLE, timeline_now(), ns, *stack, "", "", 0, 0},
               LOSS_SAMPLE_TIMES);
}

static uint64_t add_marker(enum event_kind kind, const char *name, const char *text,
                           struct stack stack)
{
    name = name && name[0] ? name : "[unnamed]";
    text = text ? text : "";
    struct new_event event = {.kind = kind,
                              .time_ns = timeline_now(),
                              .stack = stack,
                              .name = name,
                              .text = text,
                              .name_length = text_length_within(name, NAME_BYTES),
                              .text_length = text_length_within(text, TEXT_BYTES)};
    return add(markers, &event, LOSS_MARKERS);
}

static struct stack no_stack(struct tracer *tracer)
{
    return (struct stack){NULL, 0, tracer_enrol(tracer)};
}

void timeline_mark(struct tracer *tracer, const char *name, const char *text, bool with_stack)
{
    add_marker(EVENT_INSTANT, name, text,
               with_stack ? backtrace_of_call(tracer, 0) : no_stack(tracer));
}

/* A span is in the buffer from its beginning, so one that never ends is in the profile too. */
void timeline_begin_span(struct tracer *tracer, const char *name, const char *text, bool is_kept)
{
    if (tracer->open_spans < TRACER_SPANS)
        tracer->spans[tracer->open_spans] =
            is_kept ? add_marker(EVENT_SPAN, name, text, no_stack(tracer)) : 0;
    else if (is_kept)
        losses_add(LOSS_SPANS_TOO_DEEP, 1);
    tracer->open_spans++;
}

void timeline_end_span(struct tracer *tracer)
{
    if (tracer->open_spans == 0 || --tracer->open_spans >= TRACER_SPANS ||
        !tracer->spans[tracer->open_spans])
        return;
    uint64_t now = timeline_now();
    lock_enter(&markers->lock);
    struct event *span = event_buffer_at(&markers->events, tracer->spans[tracer->open_spans] - 1);
    if (span)
        STORE(span->amount_ns, now);
    lock_leave(&markers->lock);
}

void timeline_copy(void)
{
    for (struct track *track = tracks; track < tracks + COUNT_OF(tracks); track++) {
        lock_enter(&track->lock);
        track->copied_end = track->events.end;
        lock_leave(&track->lock);
    }
}

void timeline_visit_copied(void (*visit)(const struct event *event, void *context), void *context)
{
    for (const struct track *track = tracks; track < tracks + COUNT_OF(tracks); track++) {
        uint64_t position = track->events.first;
        for (const struct event *event;
             (event = event_buffer_next(&track->events, &position, track->copied_end));)
            visit(event, context);
    }
}

void timeline_forget_copied(void)
{
    for (struct track *track = tracks; track < tracks + COUNT_OF(tracks); track++) {
        lock_enter(&track->lock);
        track->events.first = track->copied_end;
        lock_leave(&track->lock);
    }
}

void timeline_restart(void)
{
    for (struct track *track = tracks; track < tracks + COUNT_OF(tracks); track++)
        track->events.first = track->events.end = track->copied_end = 0;
}
