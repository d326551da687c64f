/* The functions behind <mcount.h>'s macros, and the way in for libmcount-alloc.so. */
#include "crt/start.h"
#include "libmcount/mcount.h"
#include "libmcount/stack/context.h"

#define SITE() ((uintptr_t)__builtin_return_address(0))

/* Set once it is known that no stacks are recorded, so that annotations have no effect. */
static bool are_idle;

static __attribute__((noinline)) const struct annotations *find_annotations(void)
{
    const struct runtime_api *active = start_runtime();
    if (start_is_done() && !stacks_are_on())
        STORE(are_idle, true);
    return LOAD(are_idle) ? NULL : active->annotations;
}

/* Runs one of the active runtime's annotations. */
#define ANNOTATE(call)                                                                 \
    do {                                                                               \
        const struct annotations *active = LOAD(are_idle) ? NULL : find_annotations(); \
        if (active)                                                                    \
            active->call;                                                              \
    } while (0)

/* An interpreter uses labels at every call of a script, so the usual cases are inline and call
 * nothing. These three functions are the slow paths. */

static __attribute__((noinline)) size_t push(const char *name, uintptr_t frame, uintptr_t caller,
                                             uintptr_t site, bool is_scoped)
{
    const struct annotations *active = find_annotations();
    return active ? active->push_label(name, frame, caller, site, is_scoped) : 0;
}

static __attribute__((noinline)) void pop(uintptr_t stack_pointer)
{
    ANNOTATE(pop_label(stack_pointer));
}

static __attribute__((noinline)) void cut(size_t depth)
{
    ANNOTATE(cut_labels(depth));
}

/* If no frame is given, the label belongs to the frame that contains the caller's stack pointer. */
#define PUSHER(frame, caller)                                                    \
    ((struct pusher){(frame) ? (uintptr_t)(frame) : CALLERS_STACK_POINTER() + 1, \
                     (uintptr_t)(caller)})

/* A scoped label takes the slow path unless the top label belongs to an outer frame. That label's
 * function may have been left, as by longjmp, and the label must then be removed first. */
static inline __attribute__((always_inline)) size_t
push_inline(const char *name, struct pusher pusher, uintptr_t site, enum label_kind kind)
{
    size_t depth = own_labels.depth;
    if (depth >= own_labels.capacity || !name ||
        (kind == LABEL_SCOPED && depth > 0 &&
         own_labels.labels[depth - 1].pusher.frame <= pusher.frame))
        return LOAD(are_idle) ? 0
                              : push(name, pusher.frame, pusher.caller, site, kind == LABEL_SCOPED);
    struct label *label = label_stack_begin_push(&own_labels, depth, pusher, kind);
    if (__builtin_expect(!code_range_holds(constant_strings, (uintptr_t)name), 0))
        name = label_copy(label, name);
    label_end_push(label, name, site);
    return depth;
}

EXPORT void mcount_label_push(const char *name, const void *frame, const void *caller)
{
    push_inline(name, PUSHER(frame, caller), SITE(), LABEL_PLAIN);
}

EXPORT void mcount_label_pop(void)
{
    size_t top = own_labels.depth - 1;
    if (top < own_labels.capacity && own_labels.labels[top].kind == LABEL_PLAIN)
        own_labels.depth = top;
    else if (!LOAD(are_idle))
        pop(CALLERS_STACK_POINTER());
}

EXPORT size_t mcount_label_begin(const char *name, const void *frame, const void *caller)
{
    return push_inline(name, PUSHER(frame, caller), SITE(), LABEL_SCOPED);
}

EXPORT void mcount_label_end(const size_t *scope)
{
    if (*scope < own_labels.depth)
        own_labels.depth = *scope;
    else if (!LOAD(are_idle))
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

EXPORT const struct heap_log *__mcount_heap_v1(struct heap_filter *filter, bool may_start)
{
    return may_start || start_is_done() ? start_runtime()->start_heap_log(filter) : NULL;
}

EXPORT void __mcount_heap_missed_v1(const char *path)
{
    start_runtime()->miss_allocator(path);
}
