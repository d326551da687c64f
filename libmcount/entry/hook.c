#include "libmcount/entry/hook.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/code/patch.h"
#include "libmcount/entry/libraries.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/module/module.h"
#include "libmcount/thread/recording.h"

_Static_assert(offsetof(struct hook_view, slots) == HOOK_VIEW_SLOTS &&
                   offsetof(struct hook_view, mask) == HOOK_VIEW_MASK,
               "the hit path in users' binaries knows this layout");

EXPORT THREAD_LOCAL struct hook_view __mcount_view_v1;

bool hook_ready; /* hook.S reads it too */
static hook_counter *active_counter;

static RARE struct arc *count_in_common(uintptr_t caller, uintptr_t callee)
{
    if (caller == (uintptr_t)HOOK_UNLOADING || caller == (uintptr_t)HOOK_OUTDATED)
        return NULL;
    struct arc *arc = arc_table_intern(threads_common_calls(), caller, callee);
    if (arc)
        FETCH_ADD(arc->count, 1);
    else
        losses_add(LOSS_CALLS_NO_MEMORY, 1);
    return arc;
}

static void count_in_thread(struct thread *thread, uintptr_t caller, uintptr_t callee,
                            bool may_open)
{
    struct arc *cached = arc_cache_intern(&thread->cache, caller, callee);
    struct arc *arc = cached;
    if (!arc && (arc = arc_table_find(&thread->calls, caller, callee)))
        arc_cache_add_miss(&thread->cache);
    if (!arc && !(arc = arc_table_add(&thread->calls, caller, callee))) {
        losses_add(LOSS_CALLS_NO_MEMORY, 1);
        return;
    }
    if (LOAD(arc->taken) < ARC_BOTH_KNOWN)
        libraries_identify(arc);
    ARCH_INCREMENT(&arc->count);
    if (cached && may_open)
        recording_open_arc(thread, cached);
}

/* An executable with no counted call still gets its file, in place of an earlier run's. */
static void mark_if_executable(uintptr_t callee)
{
    struct module *executable = modules_executable();
    if (!LOAD(executable->is_profiled) && module_holds(executable, callee))
        STORE(executable->is_profiled, true);
}

static void leave_uncounted(uintptr_t callee)
{
    mark_if_executable(callee);
    if (!thread_current()) /* it may still be in this function when recording goes on */
        patch_expect_threads();
    if (recording_take_abandoned())
        message("not recorded: calls made after the profile was written at exit; if they are a "
                "library's destructors, link it with -lmcount");
    patch_record_paused_call(callee);
}

static void count(uintptr_t caller, uintptr_t callee, struct hook_view *view)
{
    if (caller == (uintptr_t)HOOK_UNLOADING) {
        libraries_unloading(callee);
        return;
    }
    if (caller == (uintptr_t)HOOK_OUTDATED) {
        mark_if_executable(callee);
        libraries_report_outdated(callee);
        return;
    }
    unsigned state = recording_state();
    if (state & RECORDING_OFF) {
        leave_uncounted(callee);
        return;
    }
    if (state != 0)
        libraries_verify(caller, callee);
    if (caller == HOOK_CALLER_UNKNOWN)
        losses_add(LOSS_CALLERS, 1);

    struct thread *thread = thread_current() ? thread_current() : recorder_attach();
    if (!thread) {
        patch_expect_threads();
        struct arc *arc = count_in_common(caller, callee);
        if (arc)
            libraries_identify(arc);
        return;
    }
    if (arc_cache_needs_review(&thread->cache))
        arc_cache_review(&thread->cache);
    arc_cache_show(&thread->cache, view);
    count_in_thread(thread, caller, callee, state == 0);
}

void hook_count(uintptr_t caller, uintptr_t callee, struct hook_view *view)
{
    if (!LOAD(hook_ready)) {
        count_in_common(caller, callee);
        return;
    }
    recorder_notice_fork();
    recorder_slow_paths++;
    HANDLER_FENCE();
    count(caller, callee, view);
    HANDLER_FENCE();
    recorder_slow_paths--;
}

/* Not inlined, so that the thread pointer is not read before there is one. */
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

static void catch_up(struct arc *arc, void *context)
{
    (void)context;
    if (active_counter != hook_count) {
        for (; arc_untaken(arc) > 0; arc->taken++)
            count_when_ready(arc->caller, arc_callee(arc));
        return;
    }
    libraries_identify(arc);
    if (recording_state() & RECORDING_OFF) /* the process starts paused */
        FETCH_ADD(arc->taken, arc_untaken(arc));
}

void hook_start(hook_counter *counter)
{
    active_counter = counter;
    STORE(hook_ready, true);
    arc_table_visit(threads_common_calls(), &(struct arc_visitor){.visit = catch_up});
}
