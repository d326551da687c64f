#include "libmcount/record/annotations.h"

#include "libmcount/record/gate.h"
#include "libmcount/record/recorder.h"
#include "libmcount/record/timeline.h"

/* A frame further down than this is on another stack, and may well be alive. */
enum { SAME_STACK_BYTES = 256 << 10 };

/* longjmp runs no cleanup, so it leaves scoped labels behind. Those of frames below `frame` are
 * dead; so is one of that frame itself, unless the same call has pushed it from another site. */
static void drop_dead_scopes(struct label_stack *labels, struct pusher now, uintptr_t site)
{
    for (const struct label *top; (top = label_stack_top(labels)) && top->is_scoped;) {
        bool encloses =
            top->pusher.frame == now.frame && top->pusher.caller == now.caller && top->site != site;
        if (encloses || !top->site || now.frame - top->pusher.frame > SAME_STACK_BYTES)
            break;
        label_stack_pop(labels);
    }
}

static size_t push_label(const char *name, uintptr_t frame, uintptr_t caller, uintptr_t site,
                         bool is_scoped)
{
    struct tracer *tracer = recorder_tracer();
    if (!tracer)
        return 0;
    struct pusher pusher = {frame, caller};
    if (is_scoped)
        drop_dead_scopes(&tracer->labels, pusher, site);
    size_t depth = tracer->labels.depth;
    label_stack_push(&tracer->labels, name, pusher, site, is_scoped);
    return depth;
}

static void pop_label(uintptr_t stack_pointer)
{
    if (!tracer_own)
        return;
    drop_dead_scopes(&tracer_own->labels, (struct pusher){stack_pointer, 0}, 0);
    label_stack_pop(&tracer_own->labels);
}

static void cut_labels(size_t depth)
{
    if (tracer_own)
        label_stack_cut(&tracer_own->labels, depth);
}

static void enter_bucket(const char *name)
{
    struct tracer *tracer = recorder_tracer();
    if (tracer)
        label_stack_push(&tracer->buckets, name, (struct pusher){0, 0}, 1, false);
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
