#include "libmcount/code/patch.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/code/call_site.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/thread/recording.h"

/* Taking a call out and putting it back costs as much as some hundreds of paused calls. So only one
 * call in this many has its site taken out: busy sites go soon, and short pauses stay cheap. */
enum { CALLS_PER_REWRITE = 251 };

/* A trampoline takes some microseconds to make, and saves about a nanosecond on each call. */
enum { CALLS_BEFORE_TRAMPOLINE = 2048 };

/* These keep the time spent on reviews, and on making trampolines again after pauses, below 1%. */
enum { SLOTS_PER_TICK = 8 << 10, UNDONE_SITES_PER_TICK = 4, LONGEST_WAIT_TICKS = 15 };

/* The sites that may be off. Another thread may fork at any point, and the child inherits the code
 * as it is. So a site is listed before it is switched off, and until it is on again. */
static struct block {
    struct block *older;
    size_t count;
    uintptr_t sites[510];
} * newest;

static struct lock lock;
static bool is_started, is_refused;
static THREAD_LOCAL unsigned char calls_passed;

bool patch_makes_trampolines;

static size_t sites_undone; /* each delays the next review a little */

static void read_tracer(const char *line, void *has_tracer)
{
    const char *pid = text_after(line, "TracerPid:\t");
    if (pid)
        *(bool *)has_tracer = *pid != '0';
}

/* A trampoline would skip a debugger's breakpoints in a prologue. */
static bool is_traced(void)
{
    bool has_tracer = false;
    sys_read_lines("/proc/self/status", read_tracer, &has_tracer);
    return has_tracer;
}

void patch_start(void)
{
    STORE(is_started, call_sites_start());
    if (!is_started)
        message("ignoring MCOUNT_PATCH: it needs x86-64, and Linux 4.16 for membarrier");
    else if (is_traced())
        message("MCOUNT_PATCH stays off while recording: a debugger or tracer is attached");
    else if (!(patch_makes_trampolines = trampolines_start()))
        message("MCOUNT_PATCH stays off while recording: out of memory");
}

static void give_up(int error)
{
    STORE(is_refused, true);
    STORE(patch_makes_trampolines, false);
    message("MCOUNT_PATCH leaves the calls of the hook in: cannot make code writable: %s",
            message_for_error(-error));
}

/* Whether the file may use asynchronous cancellation and destructors. The C library's handler
 * cannot unwind from a trampoline, so it would skip the cancelled thread's destructors. */
static bool may_unwind_anywhere(uintptr_t address)
{
    static const struct module *checked[2];
    struct image image;
    const struct module *module = modules_find(address, &image);
    if (!module || module == checked[0] || module == checked[1])
        return false;
    checked[1] = checked[0];
    checked[0] = module;
    return image_names(&image, "pthread_setcanceltype") && image_names(&image, "_personality_v0");
}

/* Returns whether the arc has gone to a trampoline. It is then closed, so that it is not looked at
 * again unless the hook gets more of its calls. */
static bool make_trampoline(struct arc *arc)
{
    if (may_unwind_anywhere(arc->caller - 1)) {
        STORE(patch_makes_trampolines, false);
        trampolines_undo(NULL, NULL, &sites_undone);
        message("MCOUNT_PATCH stays off while recording: the program has destructors, and may "
                "cancel its threads asynchronously");
        return false;
    }
    int result = trampolines_redirect(arc->caller, arc_callee(arc));
    if (result == 0)
        arc_close(arc);
    else if (result == -ENOENT)
        __atomic_fetch_or(&arc->taken, ARC_NEEDS_HOOK, __ATOMIC_SEQ_CST);
    else
        give_up(result);
    return result == 0;
}

/* The wait doubles for as long as nothing is found. */
void patch_review(struct thread *thread)
{
    static THREAD_LOCAL unsigned char ticks, wait;
    unsigned generations = LOAD(thread->cache.generations);
    size_t size = generations > 0 ? arc_cache_size(generations - 1) : 0;
    if (!LOAD(patch_makes_trampolines) || size == 0 || ++ticks <= wait + size / SLOTS_PER_TICK ||
        !lock_try(&lock))
        return;
    ticks = 0;
    if (sites_undone >= UNDONE_SITES_PER_TICK) {
        sites_undone -= UNDONE_SITES_PER_TICK;
    } else if (recording_state() == 0) {
        bool has_found = false;
        struct arc *slots = thread->cache.generation[generations - 1].slots;
        for (struct arc *arc = slots; arc < slots + size; arc++)
            if (arc->count >= CALLS_BEFORE_TRAMPOLINE && LOAD(arc->key) == arc_callee(arc) &&
                !(LOAD(arc->taken) & ARC_NEEDS_HOOK) && patch_makes_trampolines)
                has_found |= make_trampoline(arc);
        wait = has_found ? 0 : wait < LONGEST_WAIT_TICKS ? 2 * wait + 1 : wait;
    }
    lock_leave(&lock);
}

static bool list(uintptr_t site)
{
    if (!newest || newest->count == COUNT_OF(newest->sites)) {
        struct block *block = pages_get_inherited(sizeof *block);
        if (!block)
            return false;
        block->older = newest;
        STORE(newest, block);
    }
    newest->sites[newest->count] = site;
    STORE(newest->count, newest->count + 1);
    return true;
}

static void take_out(void *argument)
{
    uintptr_t site = (uintptr_t)argument;
    static bool has_told;
    if (!list(site))
        return;
    int result = call_site_switch(site, false);
    if (result == 0)
        return;
    newest->count--;
    if (result == -ENOENT) {
        if (!has_told)
            message("MCOUNT_PATCH leaves in calls of the hook that have an unusual form");
        has_told = true;
    } else if (result != -EALREADY) {
        give_up(result);
    }
}

void patch_record_paused_call(uintptr_t site)
{
    if (!LOAD(is_started) || LOAD(is_refused) || ++calls_passed < CALLS_PER_REWRITE)
        return;
    calls_passed = 0;
    lock_take(&lock);
    if (recording_state() == RECORDING_PAUSED && !is_refused)
        own_stack_call(take_out, (void *)site);
    lock_release(&lock);
}

/* A site that is not found was in a library that left without notice. */
static void put_hook_calls_back(void *unused)
{
    (void)unused;
    int refusal = 0;
    for (struct block *block; (block = newest);) {
        for (size_t i = 0; i < block->count; i++) {
            int result = call_site_switch(block->sites[i], true);
            if (result != 0 && result != -ENOENT && result != -EALREADY)
                refusal = result;
        }
        STORE(newest, block->older);
        pages_put(block, sizeof *block);
    }
    code_publish();
    if (refusal)
        message("not recorded: calls that MCOUNT_PATCH took out: cannot make code writable: %s",
                message_for_error(-refusal));
}

/* The recording state changes last, so that no child is forked with code that does not suit it. It
 * changes under the lock, so that no code is patched in between. */
void patch_resume(void)
{
    lock_take(&lock);
    if (newest)
        own_stack_call(put_hook_calls_back, NULL);
    recording_turn_on(RECORDING_PAUSED);
    lock_release(&lock);
}

static void undo_every_trampoline(void *unused)
{
    static bool has_told;
    (void)unused;
    int refusal = trampolines_undo(NULL, NULL, &sites_undone);
    if (refusal && !has_told)
        message("calls that MCOUNT_PATCH has redirected are counted during pauses too: cannot make "
                "code writable: %s",
                message_for_error(-refusal));
    has_told |= refusal != 0;
}

void patch_pause(void)
{
    lock_take(&lock);
    if (is_started)
        own_stack_call(undo_every_trampoline, NULL);
    recording_turn_off(RECORDING_PAUSED);
    lock_release(&lock);
}

/* A library that was linked with -lmcount has a hook of its own, and gives notice. */
static bool may_be_leaving(const struct module *module, const void *leaving)
{
    return leaving ? module == leaving : !module->is_lasting && module->profiler_code.high == 0;
}

static void undo_for_unloading(void *module)
{
    if (newest)
        put_hook_calls_back(NULL);
    trampolines_undo(may_be_leaving, module, &sites_undone);
}

void patch_before_unloading(const struct module *module)
{
    if (!LOAD(is_started))
        return;
    lock_take(&lock);
    own_stack_call(undo_for_unloading, (void *)module);
    lock_release(&lock);
}
