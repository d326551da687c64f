/* The functions behind <mcount.h>'s macros, and the way in for libmcount-alloc.so. */
#include "crt/start.h"
#include "libmcount/mcount.h"
#include "libmcount/record/tracer.h"

/* Of the function that these stand in. */
#define CALLERS_STACK_POINTER() ((uintptr_t)__builtin_dwarf_cfa())
#define SITE() ((uintptr_t)__builtin_return_address(0))

/* Runs one of the active runtime's annotations, if it is of a release that has them. */
#define ANNOTATE(call)                               \
    do {                                             \
        const struct peer *active = start_runtime(); \
        if (PEER_HAS(active, annotations))           \
            active->annotations->call;               \
    } while (0)

/* Without a frame, the pusher is whichever one holds the caller's stack pointer. */
static struct pusher pusher_of(const void *frame, const void *caller, uintptr_t stack_pointer)
{
    return (struct pusher){frame ? (uintptr_t)frame : stack_pointer + 1, (uintptr_t)caller};
}

static __attribute__((noinline)) size_t push(const char *name, struct pusher pusher, uintptr_t site,
                                             bool is_scoped)
{
    const struct peer *active = start_runtime();
    if (!PEER_HAS(active, annotations))
        return 0;
    return active->annotations->push_label(name, pusher.frame, pusher.caller, site, is_scoped);
}

static __attribute__((noinline)) void pop(uintptr_t stack_pointer)
{
    ANNOTATE(pop_label(stack_pointer));
}

static __attribute__((noinline)) void cut(size_t depth)
{
    ANNOTATE(cut_labels(depth));
}

/* An interpreter calls these four at every call of a script, so their usual cases are inline. */

EXPORT void mcount_label_push(const char *name, const void *frame, const void *caller)
{
    struct pusher pusher = pusher_of(frame, caller, CALLERS_STACK_POINTER());
    if (tracer_own)
        label_stack_push(&tracer_own->labels, name, pusher, SITE(), false);
    else
        push(name, pusher, SITE(), false);
}

EXPORT void mcount_label_pop(void)
{
    const struct label *top = tracer_own ? label_stack_top(&tracer_own->labels) : NULL;
    if (top && !top->is_scoped)
        label_stack_pop(&tracer_own->labels);
    else
        pop(CALLERS_STACK_POINTER());
}

EXPORT size_t mcount_label_begin(const char *name, const void *frame, const void *caller)
{
    struct pusher pusher = pusher_of(frame, caller, CALLERS_STACK_POINTER());
    const struct label *top = tracer_own ? label_stack_top(&tracer_own->labels) : NULL;
    if (!tracer_own || (top && top->pusher.frame <= pusher.frame))
        return push(name, pusher, SITE(), true);
    size_t depth = tracer_own->labels.depth;
    label_stack_push(&tracer_own->labels, name, pusher, SITE(), true);
    return depth;
}

EXPORT void mcount_label_end(const size_t *scope)
{
    if (tracer_own)
        label_stack_cut(&tracer_own->labels, *scope);
    else
        cut(*scope);
}

EXPORT void mcount_bucket_enter(const char *name)
{
    ANNOTATE(enter_bucket(name));
}

EXPORT void mcount_bucket_leave(void)
{
    ANNOTATE(leave_bucket());
}

EXPORT void mcount_thread_name(const char *name)
{
    ANNOTATE(name_thread(name));
}

EXPORT void mcount_mark(const char *name, const char *text)
{
    ANNOTATE(mark(name, text, false));
}

EXPORT void mcount_mark_stack(const char *name, const char *text)
{
    ANNOTATE(mark(name, text, true));
}

EXPORT void mcount_span_begin(const char *name, const char *text)
{
    ANNOTATE(begin_span(name, text));
}

EXPORT void mcount_span_end(void)
{
    ANNOTATE(end_span());
}

EXPORT const struct heap_log *__mcount_heap_v1(struct heap_filter *filter)
{
    const struct peer *active = start_runtime();
    return PEER_HAS(active, start_heap_log) ? active->start_heap_log(filter) : NULL;
}
