#include "libmcount/record/hook.h"

#include "libmcount/base/losses.h"
#include "libmcount/record/gate.h"
#include "libmcount/record/libraries.h"
#include "libmcount/record/recorder.h"

_Static_assert(offsetof(struct hook_view, slots) == HOOK_VIEW_SLOTS &&
                   offsetof(struct hook_view, mask) == HOOK_VIEW_MASK,
               "the hit path in users' binaries knows this layout");

EXPORT THREAD_LOCAL struct hook_view __mcount_view_v1;

bool hook_ready; /* hook.S reads it too */
static hook_counter *active_counter;

static RARE void count_in_common(uintptr_t caller, uintptr_t callee)
{
    if (caller == (uintptr_t)HOOK_UNLOADING)
        return;
    struct arc *arc = store_intern(threads_common_store(), caller, callee);
    if (arc)
        FETCH_ADD(arc->count, 1);
    else
        losses_add(LOSS_CALLS_NO_MEMORY, 1);
}

static bool view_is_current(const struct hook_view *view, const struct arc_cache *cache)
{
    return arc_cache_is_open(cache) && view->slots == cache->slots[cache->generations - 1];
}

/* Puts the hit path to work again, on a larger cache if `review` finds that it needs one. */
static RARE void refresh(struct thread *thread, struct hook_view *view, bool review)
{
    struct arc_cache *cache = &thread->cache;
    signal_mask mask = mask_block_all();
    if (review)
        arc_cache_review(cache);
    if (cache->generations > 0) {
        view->slots = cache->slots[cache->generations - 1];
        view->mask = arc_cache_mask(cache->generations - 1);
        gate_open(thread);
    }
    mask_restore(mask);
}

static RARE struct thread *attach(struct hook_view *view)
{
    struct thread *thread = thread_current() ? thread_current() : recorder_attach();
    if (thread && thread->cache.generations == 0)
        refresh(thread, view, true);
    return thread;
}

static void count_in_thread(struct thread *thread, uintptr_t caller, uintptr_t callee,
                            struct hook_view *view)
{
    bool is_new = false;
    bool needs_review = false;
    struct arc *arc = arc_cache_intern(&thread->cache, caller, callee, &is_new);
    if (!arc) {
        arc = arc_table_find(&thread->calls.table, caller, callee);
        needs_review = arc && arc_cache_note_miss(&thread->cache);
    }
    if (!arc) {
        arc = store_add(&thread->calls, caller, callee);
        is_new = true;
    }
    if (!arc) {
        losses_add(LOSS_CALLS_NO_MEMORY, 1);
        return;
    }
    if (is_new)
        libraries_meet(callee);
    arch_increment(&arc->count);
    if (needs_review)
        refresh(thread, view, true);
}

void hook_count(uintptr_t caller, uintptr_t callee, struct hook_view *view)
{
    if (!LOAD(hook_ready)) {
        count_in_common(caller, callee);
        return;
    }
    recorder_notice_fork();
    if (caller == (uintptr_t)HOOK_UNLOADING) {
        libraries_unloading(callee);
        return;
    }
    unsigned state = gate_state();
    if (state & GATE_OFF)
        return;
    if (state != 0)
        libraries_verify(callee);

    struct thread *thread = thread_current();
    if (!thread || thread->cache.generations == 0)
        thread = attach(view);
    if (!thread) {
        libraries_meet(callee);
        count_in_common(caller, callee);
        return;
    }
    if (state == 0 && thread->cache.generations > 0 && !view_is_current(view, &thread->cache))
        refresh(thread, view, false);
    count_in_thread(thread, caller, callee, view);
}

/* Apart, so that the thread pointer is not read before there is one. */
static __attribute__((noinline)) void count_when_ready(uintptr_t caller, uintptr_t callee)
{
    active_counter(caller, callee, &__mcount_view_v1);
}

void hook_miss(uintptr_t caller, uintptr_t callee)
{
    if (LOAD(hook_ready))
        count_when_ready(caller, callee);
    else
        count_in_common(caller, callee);
}

static void pass_on(struct arc *arc, void *context)
{
    (void)context;
    for (; arc->taken < arc->count; arc->taken++)
        count_when_ready(arc->caller, arc->callee);
}

void hook_start(hook_counter *counter)
{
    active_counter = counter;
    STORE(hook_ready, true);
    if (counter != hook_count)
        arc_table_visit(&threads_common_store()->table, &(struct arc_visitor){.visit = pass_on});
}
