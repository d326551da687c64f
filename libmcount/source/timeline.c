#include "libmcount/source/timeline.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/text.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/thread/recording.h"

enum { MARKER_NAME_BYTES = 255, TEXT_BYTES = 4095 };

_Static_assert(sizeof(struct event) + SETTINGS_MOST_DEPTH * sizeof(frame_id) + MARKER_NAME_BYTES +
                           TEXT_BYTES <
                       INT16_MAX &&
                   THREAD_NUMBERS < UINT16_MAX,
               "an event keeps these in 16 bits");

static struct shared_events markers;

/* The end time of an open span is this flag plus the address of its entry in its thread's
 * `spans`. */
#define SPAN_IS_OPEN (UINT64_C(1) << 63)

static bool start(const struct settings *settings)
{
    if (settings->timeline)
        shared_events_start(&markers, "markers");
    return true;
}

bool timeline_is_on(void)
{
    return markers.buffer.bytes;
}

struct marker {
    const char *name, *text;
    uint64_t *span; /* gets a span's position in the buffer, plus 1; NULL for an instant */
};

static void add_marker(const struct stack *stack, void *argument)
{
    const struct marker *marker = argument;
    const char *name = marker->name && marker->name[0] ? marker->name : "[unnamed]";
    const char *text = marker->text ? marker->text : "";
    struct new_event event = {.kind = marker->span ? EVENT_SPAN : EVENT_INSTANT,
                              .time_ns = events_now(),
                              .amount_ns =
                                  marker->span ? SPAN_IS_OPEN | (uintptr_t)marker->span : 0,
                              .stack = *stack,
                              .name = name,
                              .text = text,
                              .name_length = text_length_within(name, MARKER_NAME_BYTES),
                              .text_length = text_length_within(text, TEXT_BYTES)};
    uint64_t position = 0;
    lock_enter(&markers.lock);
    if (!event_buffer_add(&markers.buffer, &event, &position))
        losses_add(LOSS_MARKERS, 1);
    else if (marker->span)
        *marker->span = position + 1;
    lock_leave(&markers.lock);
}

void timeline_mark(const char *name, const char *text, bool with_stack)
{
    if (recording_state() & RECORDING_OFF)
        return;
    struct marker marker = {name, text, NULL};
    signal_mask mask = mask_block_all();
    if (with_stack)
        backtrace_of_call(0, add_marker, &marker);
    else
        backtrace_empty(add_marker, &marker);
    mask_restore(mask);
}

/* A span is in the buffer from its beginning, so one that never ends is in the profile too. One
 * that begins during a pause is left out, but still takes its place among those to be ended. */
void timeline_begin_span(const char *name, const char *text)
{
    signal_mask mask = mask_block_all();
    size_t depth = stack_context_own->open_spans++;
    bool is_kept = !(recording_state() & RECORDING_OFF);
    if (is_kept && depth < MOST_SPANS)
        backtrace_empty(add_marker, &(struct marker){name, text, &stack_context_own->spans[depth]});
    else if (is_kept)
        losses_add(LOSS_SPANS_TOO_DEEP, 1);
    mask_restore(mask);
}

void timeline_end_span(void)
{
    struct stack_context *context = stack_context_own;
    lock_take(&markers.lock);
    if (context->open_spans > 0 && --context->open_spans < MOST_SPANS) {
        uint64_t *place = &context->spans[context->open_spans];
        struct event *span = *place ? event_buffer_at(&markers.buffer, *place - 1) : NULL;
        if (span)
            STORE(span->amount_ns, events_now());
        *place = 0;
    }
    lock_release(&markers.lock);
}

static bool collect(enum purpose purpose)
{
    (void)purpose;
    return shared_events_copy(&markers);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    (void)window;
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(&markers, &position));)
        visitor->visit(&(struct sample){stack_of_event(event), NULL, event}, visitor->context);
}

/* Adds the part of a span that lies after `start_ns`. The span was at `position`, and has just been
 * forgotten. Its copy may overlap it, but only by lying before it, so copying forwards is safe. */
static void continue_span(const struct event *span, uint64_t position, uint64_t start_ns)
{
    uint64_t *kept = span->amount_ns & SPAN_IS_OPEN
                         ? (uint64_t *)(uintptr_t)(span->amount_ns & ~SPAN_IS_OPEN)
                         : NULL;
    if (kept && LOAD(*kept) != position + 1) /* its thread is gone */
        return;
    struct new_event rest = {EVENT_SPAN,
                             start_ns,
                             span->amount_ns,
                             stack_of_event(span),
                             event_name(span),
                             event_text(span),
                             text_length(event_name(span)),
                             text_length(event_text(span)),
                             0};
    uint64_t new_position = 0;
    if (!event_buffer_add(&markers.buffer, &rest, &new_position))
        losses_add(LOSS_MARKERS, 1);
    else if (kept)
        SWAP_IF(*kept, position + 1, new_position + 1);
}

static void commit(const struct window *window)
{
    struct event_buffer *buffer = &markers.buffer;
    lock_enter(&markers.lock);
    for (const struct event *event;
         (event = event_buffer_next(buffer, &buffer->first, markers.copied_end));)
        if (event->kind == EVENT_SPAN && event->amount_ns > window->end_ns)
            continue_span(event, buffer->first - event->size, window->end_ns);
    lock_leave(&markers.lock);
}

static void after_fork(void)
{
    shared_events_after_fork(&markers);
}

const struct source timeline_source = {
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
};
