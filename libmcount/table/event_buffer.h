/* Timed events in a ring of fixed size, which refuses new ones while it is full.
 * Context: anywhere, one thread at a time; but events that were there may be read meanwhile. */
#ifndef LIBMCOUNT_TABLE_EVENT_BUFFER_H
#define LIBMCOUNT_TABLE_EVENT_BUFFER_H

#include "libmcount/table/stack.h"

#include <stdbool.h>
#include <stddef.h>

enum event_kind { EVENT_PADDING, EVENT_SAMPLE, EVENT_INSTANT, EVENT_SPAN, EVENT_HEAP_SIZE };

struct event {
    uint16_t size; /* in the buffer */
    uint16_t kind, thread, depth;
    uint64_t time_ns;
    union {
        _Alignas(8) uint64_t amount_ns; /* a sample's weight, or when a span ends */
        uint64_t heap_bytes;            /* such an event is in no buffer, and has no name or text */
    };
    union {
        uint64_t kernel_ns; /* the kernel's part of a sample's weight */
        uint64_t since_ns;  /* with TAG_SYSCALL: when the wait was first seen */
    };
    struct tags tags;
    frame_id frames[]; /* then the name and the text, each terminated */
};

struct new_event {
    enum event_kind kind;
    uint64_t time_ns, amount_ns;
    struct stack stack;
    const char *name, *text;
    size_t name_length, text_length;
    uint64_t kernel_ns;
};

/* A position counts the bytes that were ever added, so it is never used twice. */
struct event_buffer {
    char *bytes; /* aligned to 8 */
    size_t size; /* a power of two */
    uint64_t first, end;
};

/* Returns false if there is no room; else sets the event's position. */
bool event_buffer_add(struct event_buffer *buffer, const struct new_event *event,
                      uint64_t *position);

/* NULL if the event has been forgotten. */
struct event *event_buffer_at(const struct event_buffer *buffer, uint64_t position);

/* Returns the next event before `end` and moves `position` past it, or returns NULL. */
const struct event *event_buffer_next(const struct event_buffer *buffer, uint64_t *position,
                                      uint64_t end);

static inline struct stack stack_of_event(const struct event *event)
{
    return (struct stack){event->frames, event->depth, event->thread, event->tags};
}

static inline const char *event_name(const struct event *event)
{
    return (const char *)(event->frames + event->depth);
}

const char *event_text(const struct event *event);

#endif
