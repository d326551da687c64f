#include "libmcount/record/annotations.h"

#include "libmcount/record/gate.h"
#include "libmcount/record/recorder.h"
#include "libmcount/record/timeline.h"

/* longjmp runs no cleanup, so it leaves scoped labels behind. Those of the frame `now` are dead if
 * another call pushed them, or this site is being passed again. Those of lower frames are dead too,
 * unless `now` is on a handler's or a coroutine's stack that lies within an outer frame. Samples
 * pass over them in any case, so they go only when they are `in_the_way`. */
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
    if (!recorder_tracer())
        return 0;
    struct pusher pusher = {frame, caller};
    if (is_scoped)
        drop_dead_scopes(&tracer_labels, pusher, site, tracer_labels.depth >= TRACER_LABELS / 8);
    size_t depth = tracer_labels.depth;
    label_stack_push(&tracer_labels, name, pusher, site, is_scoped ? LABEL_SCOPED : LABEL_PLAIN);
    return depth;
}

static void pop_label(uintptr_t stack_pointer)
{
    drop_dead_scopes(&tracer_labels, (struct pusher){stack_pointer, 0}, 0, true);
    label_stack_pop(&tracer_labels);
}

static void cut_labels(size_t depth)
{
    label_stack_cut(&tracer_labels, depth);
}

static void enter_bucket(const char *name)
{
    struct tracer *tracer = recorder_tracer();
    if (tracer)
        label_stack_push(&tracer->buckets, name, (struct pusher){0, 0}, 1, LABEL_PLAIN);
}

static void leave_bucket(void)
{
    if (tracer_own)
        label_stack_pop(&tracer_own->buckets);
}

static void name_thread(const char *name)
{
    struct tracer *tracer = recorder_tracer();
    if (!tracer)
        return;
    signal_mask mask = mask_block_all();
    tracer_set_name(tracer, name ? name : "");
    mask_restore(mask);
}

static struct tracer *tracer_for_timeline(void)
{
    return timeline_is_on() ? recorder_tracer() : NULL;
}

static void mark(const char *name, const char *text, bool with_stack)
{
    struct tracer *tracer = tracer_for_timeline();
    if (!tracer || (gate_state() & GATE_OFF))
        return;
    signal_mask mask = mask_block_all();
    timeline_mark(tracer, name, text, with_stack);
    mask_restore(mask);
}

static void begin_span(const char *name, const char *text)
{
    struct tracer *tracer = tracer_for_timeline();
    if (!tracer)
        return;
    signal_mask mask = mask_block_all();
    timeline_begin_span(tracer, name, text, !(gate_state() & GATE_OFF));
    mask_restore(mask);
}

static void end_span(void)
{
    struct tracer *tracer = tracer_for_timeline();
    if (!tracer)
        return;
    signal_mask mask = mask_block_all();
    timeline_end_span(tracer);
    mask_restore(mask);
}

const struct annotations annotations_own = {
    push_label,  pop_label, cut_labels, enter_bucket, leave_bucket,
    name_thread, mark,      begin_span, end_span,
};
