#include "libmcount/table/event_buffer.h"

#include "libmcount/base/text.h"

static size_t offset_of(const struct event_buffer *buffer, uint64_t position)
{
    return (size_t)position & (buffer->size - 1);
}

static struct event *place_of(const struct event_buffer *buffer, uint64_t position)
{
    return (struct event *)(buffer->bytes + offset_of(buffer, position));
}

/* Padding may be too short for a whole event, so only these two fields are touched. */
static struct event *claim(struct event_buffer *buffer, enum event_kind kind, size_t size)
{
    struct event *event = place_of(buffer, buffer->end);
    event->size = (uint16_t)size;
    event->kind = kind;
    buffer->end += size;
    return event;
}

static char *put_string(char *place, const char *string, size_t length)
{
    for (size_t i = 0; i < length; i++)
        place[i] = string[i];
    place[length] = '\0';
    return place + length + 1;
}

bool event_buffer_add(struct event_buffer *buffer, const struct new_event *event,
                      uint64_t *position)
{
    size_t size = sizeof(struct event) + event->stack.depth * sizeof(frame_id) +
                  event->name_length + event->text_length + 2;
    size += -size % _Alignof(struct event);
    size_t before_wrap = buffer->size - offset_of(buffer, buffer->end);
    size_t padding = size > before_wrap ? before_wrap : 0;
    if (buffer->end - buffer->first + padding + size > buffer->size)
        return false;
    if (padding > 0)
        claim(buffer, EVENT_PADDING, padding);

    *position = buffer->end;
    struct event *added = claim(buffer, event->kind, size);
    added->time_ns = event->time_ns;
    added->amount_ns = event->amount_ns;
    added->kernel_ns = event->kernel_ns;
    added->thread = (uint16_t)event->stack.thread;
    added->tags = event->stack.tags;
    added->depth = (uint16_t)event->stack.depth;
    for (uint32_t i = 0; i < added->depth; i++)
        added->frames[i] = event->stack.frames[i];
    char *text =
        put_string((char *)(added->frames + added->depth), event->name, event->name_length);
    put_string(text, event->text, event->text_length);
    return true;
}

struct event *event_buffer_at(const struct event_buffer *buffer, uint64_t position)
{
    return position >= buffer->first && position < buffer->end ? place_of(buffer, position) : NULL;
}

const struct event *event_buffer_next(const struct event_buffer *buffer, uint64_t *position,
                                      uint64_t end)
{
    while (*position < end) {
        const struct event *event = place_of(buffer, *position);
        *position += event->size;
        if (event->kind != EVENT_PADDING)
            return event;
    }
    return NULL;
}

const char *event_text(const struct event *event)
{
    return event_name(event) + text_length(event_name(event)) + 1;
}
