#include "libmcount/entry/annotations.h"

#include "libmcount/entry/recorder.h"
#include "libmcount/source/heap.h"
#include "libmcount/source/timeline.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/thread/recording.h"

/* Drops the scoped labels that a longjmp has left behind. A label in the frame `now` is dead if
 * another call of the function pushed it, or if `site` is pushing it again. A label in a deeper
 * frame is dead too, unless `now` is on a handler's or coroutine's stack that lies within an outer
 * frame. Samples skip those anyway, so they are dropped only if they are `in_the_way`. */
static void drop_dead_scopes(struct label_stack *labels, struct pusher now, uintptr_t site,
                             bool in_the_way)
{
    for (size_t depth = labels->depth; depth - 1 < labels->capacity; depth--) {
        const struct label *label = &labels->labels[depth - 1];
        if (label->kind != LABEL_SCOPED || !label->site ||
            now.frame - label->pusher.frame > LABEL_SAME_STACK_BYTES)
            break;
        if (label->pusher.frame != now.frame
                ? in_the_way
                : label->pusher.caller != now.caller || label->site == site)
            label_stack_cut(labels, depth - 1);
    }
}

static size_t push_label(const char *name, uintptr_t frame, uintptr_t caller, uintptr_t site,
                         bool is_scoped)
{
    if (!recorder_stack_context())
        return 0;
    struct pusher pusher = {frame, caller};
    if (is_scoped)
        drop_dead_scopes(&own_labels, pusher, site, own_labels.depth >= MOST_LABELS / 8);
    size_t depth = own_labels.depth;
    label_stack_push(&own_labels, name, pusher, site, is_scoped ? LABEL_SCOPED : LABEL_PLAIN);
    return depth;
}

static void pop_label(uintptr_t stack_pointer)
{
    drop_dead_scopes(&own_labels, (struct pusher){stack_pointer, 0}, 0, true);
    label_stack_pop(&own_labels);
}

static void cut_labels(size_t depth)
{
    label_stack_cut(&own_labels, depth);
}

static void enter_bucket(const char *name)
{
    struct stack_context *context = recorder_stack_context();
    if (context)
        label_stack_push(&context->buckets, name, (struct pusher){0, 0}, 1, LABEL_PLAIN);
}

static void leave_bucket(void)
{
    if (stack_context_own)
        label_stack_pop(&stack_context_own->buckets);
}

static void name_thread(const char *name)
{
    struct stack_context *context = recorder_stack_context();
    if (!context)
        return;
    signal_mask mask = mask_block_all();
    stack_context_set_name(context, name ? name : "");
    if (context->number)
        backtrace_empty(NULL, NULL);
    mask_restore(mask);
}

static void mark(const char *name, const char *text, bool with_stack)
{
    if (timeline_is_on() && recorder_stack_context())
        timeline_mark(name, text, with_stack);
}

static void begin_span(const char *name, const char *text)
{
    if (timeline_is_on() && recorder_stack_context())
        timeline_begin_span(name, text);
}

static void end_span(void)
{
    if (timeline_is_on() && recorder_stack_context())
        timeline_end_span();
}

const struct annotations annotations_own = {
    push_label,  pop_label, cut_labels, enter_bucket, leave_bucket,
    name_thread, mark,      begin_span, end_span,
};

static void allocated(uintptr_t address, uint64_t objects, uint64_t bytes, uintptr_t entry)
{
    recorder_stack_context();
    if (!(recording_state() & RECORDING_OFF))
        heap_allocated(address, objects, bytes, entry);
}

static bool released(uintptr_t address, struct heap_receipt *receipt)
{
    recorder_notice_fork();
    return heap_released(address, receipt);
}

const struct heap_log *annotations_start_heap_log(struct heap_filter *filter)
{
    static struct heap_log log = {0, allocated, released, heap_kept};
    uint32_t mean_bytes = heap_open(filter);
    if (mean_bytes == 0)
        return NULL;
    STORE(log.mean_bytes, mean_bytes);
    return &log;
}
