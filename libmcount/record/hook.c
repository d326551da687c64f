#include "libmcount/record/hook.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/module/module.h"
#include "libmcount/record/gate.h"
#include "libmcount/record/libraries.h"
#include "libmcount/record/patch.h"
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

static bool view_is_behind(const struct hook_view *view, const struct arc_cache *cache)
{
    unsigned generations = LOAD(cache->generations);
    return generations > 0 && view->slots != cache->generation[generations - 1].slots;
}

/* Points the view at the newest generation of the cache, after adding one if that is due. */
static RARE void refresh(struct arc_cache *cache, struct hook_view *view)
{
    signal_mask mask = mask_block_all();
    if (cache->generations == 0 || arc_cache_needs_review(cache))
        arc_cache_review(cache);
    if (cache->generations > 0) {
        view->slots = cache->generation[cache->generations - 1].slots;
        view->mask = arc_cache_mask(cache->generations - 1);
    }
    mask_restore(mask);
}

static RARE struct thread *attach(struct hook_view *view)
{
    struct thread *thread = thread_current() ? thread_current() : recorder_attach();
    if (thread && thread->cache.generations == 0)
        refresh(&thread->cache, view);
    return thread;
}

static void count_in_thread(struct thread *thread, uintptr_t caller, uintptr_t callee,
                            bool may_open)
{
    bool is_new = false;
    struct arc *cached = arc_cache_intern(&thread->cache, caller, callee, &is_new);
    struct arc *arc = cached;
    if (!arc && (arc = arc_table_find(&thread->calls.table, caller, callee)))
        arc_cache_note_miss(&thread->cache);
    if (!arc) {
        arc = store_add(&thread->calls, caller, callee);
        is_new = true;
    }
    if (!arc) {
        losses_add(LOSS_CALLS_NO_MEMORY, 1);
        return;
    }
    if (is_new)
        libraries_meet(caller, callee);
    arch_increment(&arc->count);
    if (cached && may_open)
        gate_open(thread, cached);
}

static void leave_uncounted(uintptr_t callee)
{
    /* An executable that is paused from start to end still gets its file. */
    struct module *executable = modules_executable();
    if (!LOAD(executable->profiled) && placement_holds(modules_placements(), callee))
        STORE(executable->profiled, true);
    if (gate_take_abandoned())
        message("not recorded: calls made after the profile was written at exit; if they are a "
                "library's destructors, link it with -lmcount");
    patch_note_call(callee);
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
    if (state & GATE_OFF) {
        leave_uncounted(callee);
        return;
    }
    if (state != 0)
        libraries_verify(callee);
    if (caller == HOOK_CALLER_UNKNOWN)
        losses_add(LOSS_CALLERS, 1);

    struct thread *thread = thread_current();
    if (!thread || thread->cache.generations == 0)
        thread = attach(view);
    if (!thread) {
        libraries_meet(caller, callee);
        count_in_common(caller, callee);
        return;
    }
    if (arc_cache_needs_review(&thread->cache) || view_is_behind(view, &thread->cache))
        refresh(&thread->cache, view);
    count_in_thread(thread, caller, callee, state == 0);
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
        count_when_ready(arc->caller, arc_callee(arc));
}

void hook_start(hook_counter *counter)
{
    active_counter = counter;
    STORE(hook_ready, true);
    if (counter != hook_count)
        arc_table_visit(&threads_common_store()->table, &(struct arc_visitor){.visit = pass_on});
}
