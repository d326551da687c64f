#include "libmcount/code/patch.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/code/call_site.h"
#include "libmcount/code/review.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/code/writing.h"
#include "libmcount/thread/recording.h"

/* Taking a call out and putting it back costs as much as some hundreds of paused calls. So only one
 * call in this many has its site taken out: busy sites go soon, and short pauses stay cheap. */
enum { CALLS_PER_REWRITE = 251 };

/* This keeps the time spent on making trampolines again, after pauses, near 1%. */
enum { UNDONE_PER_SIGNAL = 8 };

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

static size_t undone; /* trampolines; each delays the next review a little */

struct status {
    bool is_traced, has_one_thread;
};

static void read_status(const char *line, void *argument)
{
    struct status *status = argument;
    const char *tracer = text_after(line, "TracerPid:\t"),
               *threads = text_after(line, "Threads:\t");
    uint64_t count = 0;
    if (tracer)
        status->is_traced = *tracer != '0';
    if (threads)
        status->has_one_thread = text_read_number(threads, &count) && count == 1;
}

/* A trampoline would skip a debugger's breakpoints in the code that it copies. */
void patch_start(bool is_wrapped, bool catches_signals, function_finder *find_function)
{
    struct status status = {0};
    sys_read_lines("/proc/self/status", read_status, &status);
    STORE(is_started, call_sites_start());
    if (!is_started)
        message("ignoring MCOUNT_PATCH: it needs x86-64, and Linux 4.16 for membarrier");
    else if (status.is_traced)
        message("MCOUNT_PATCH stays off while recording: a debugger or tracer is attached");
    else if (!trampolines_start(is_wrapped && catches_signals, find_function) || !review_start())
        message("MCOUNT_PATCH stays off while recording: out of memory");
    else
        patch_makes_trampolines = true;
    trampolines_have_one_thread = patch_makes_trampolines && is_wrapped && status.has_one_thread;
}

static void undo_for_threads(void *unused)
{
    (void)unused;
    int refusal = trampolines_undo(NULL, NULL, &(size_t){0});
    writing_close();
    if (refusal)
        message("not recorded: some calls that threads make at the same time, which MCOUNT_PATCH "
                "counts for one thread: cannot make code writable: %s",
                message_for_error(-refusal));
}

/* The flag changes last, so that no other thread goes on before the trampolines are gone. */
void patch_expect_threads(void)
{
    if (!LOAD(trampolines_have_one_thread))
        return;
    lock_take(&lock);
    if (trampolines_have_one_thread)
        own_stack_call(undo_for_threads, NULL);
    STORE(trampolines_have_one_thread, false);
    lock_release(&lock);
}

static void give_up(int error)
{
    STORE(is_refused, true);
    STORE(patch_makes_trampolines, false);
    message("MCOUNT_PATCH leaves the calls of the hook in: cannot make code writable: %s",
            message_for_error(-error));
}

static void review(struct thread *thread)
{
    int result = review_cache(&thread->cache);
    if (result == -ECANCELED) {
        STORE(patch_makes_trampolines, false);
        trampolines_undo(NULL, NULL, &undone);
        message("MCOUNT_PATCH stays off while recording: the program has destructors, and may "
                "cancel its threads asynchronously");
    } else if (result < 0) {
        give_up(result);
    }
    writing_close();
}

void patch_review(struct thread *thread)
{
    if (!LOAD(patch_makes_trampolines) || !review_is_due(&thread->cache) || !lock_try(&lock))
        return;
    if (undone >= UNDONE_PER_SIGNAL)
        undone -= UNDONE_PER_SIGNAL;
    else if (recording_state() == 0 && patch_makes_trampolines)
        review(thread);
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
    writing_close();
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
    writing_close();
    writing_publish();
    if (refusal)
        message("not recorded: calls that MCOUNT_PATCH took out: cannot make code writable: %s",
                message_for_error(-refusal));
}

/* The recording state changes last, so that no child is forked with code that does not suit it. It
 * changes under the lock, so that no code is patched in between. During the pause, a thread may
 * have entered a profiled function unseen. */
void patch_resume(void)
{
    patch_expect_threads();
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
    int refusal = trampolines_undo(NULL, NULL, &undone);
    writing_close();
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
    trampolines_undo(may_be_leaving, module, &undone);
    writing_close();
}

void patch_before_unloading(const struct module *module)
{
    if (!LOAD(is_started))
        return;
    lock_take(&lock);
    own_stack_call(undo_for_unloading, (void *)module);
    lock_release(&lock);
}

/* Another thread of the parent may have been changing code. */
void patch_after_fork(void)
{
    writing_close();
    counters_after_fork();
    review_after_fork();
}
