#include "libmcount/entry/recorder.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/patch.h"
#include "libmcount/entry/pause.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/source/source.h"
#include "libmcount/thread/recording.h"
#include "libmcount/unwind/calls.h"

#include <sys/auxv.h>

static const bool always = true;
const volatile bool *recorder_unforked = &always;

static bool *wiped_in_child;
static const struct recorder_listener *listener;
static int pid;

void recorder_start(const struct settings *settings, bool is_wrapped,
                    const struct recorder_listener *new_listener)
{
    listener = new_listener;
    pages_start(getauxval(AT_PAGESZ));
    wiped_in_child = pages_get_wiped(sizeof *wiped_in_child);
    if (wiped_in_child) {
        *wiped_in_child = true;
        recorder_unforked = wiped_in_child;
    }
    modules_start();
    if (settings->patch)
        patch_start(is_wrapped, settings->catch_signals, calls_function_at);
    sampler_start(settings);
    pause_start(settings);
    snapshots_start(settings);
    STORE(pid, sys_pid());
}

THREAD_LOCAL unsigned recorder_slow_paths;

static void forget_parents_thread(struct thread *thread)
{
    SOURCES_CALL(forget_thread, thread);
}

struct thread *recorder_attach(void)
{
    if (!recorder_is_here())
        return NULL;
    signal_mask mask = mask_block_all();
    struct thread *thread = thread_current();
    if (!thread && (thread = thread_claim(forget_parents_thread))) {
        listener->attached(thread, &mask);
        SOURCES_CALL(retire_thread, thread);
        stack_context_attach(thread);
        SOURCES_CALL(attach_thread, thread);
        sampler_attach(thread, mask);
    }
    if (threads_claimed() > 1)
        patch_expect_threads();
    mask_restore(mask);
    return thread;
}

void recorder_begin_thread(uintptr_t function)
{
    struct thread *thread = recorder_attach();
    if (!thread)
        return;
    sampler_begin_thread(thread, function);
    SOURCES_CALL(begin_thread, thread, function);
}

void recorder_end_thread(void)
{
    if (!recorder_is_here() || !thread_current())
        return;
    signal_mask mask = mask_block_all();
    sampler_end_thread();
    SOURCES_CALL(end_thread, thread_current());
    mask_restore(mask);
}

struct stack_context *recorder_stack_context(void)
{
    if (!stacks_are_on())
        return NULL;
    recorder_notice_fork();
    if (!thread_current())
        recorder_attach();
    return stack_context_own;
}

int recorder_pid(void)
{
    return LOAD(pid);
}

/* A sandbox that refuses getpid leaves us to assume that it is. */
bool recorder_is_here(void)
{
    recorder_notice_fork();
    int own = sys_pid();
    return recorder_pid() != 0 && (own == recorder_pid() || own <= 0);
}

static void start_again(void *is_late)
{
    pid = sys_pid();
    lock_forget_all();
    pages_after_fork(recorder_slow_paths != 0);
    threads_after_fork();
    recording_after_fork();
    patch_after_fork();
    snapshots_after_fork();
    sampler_after_fork(*(bool *)is_late);
    listener->forked();
    if (thread_current())
        sampler_attach(thread_current(), 0);
}

void recorder_follow_fork(bool is_late)
{
    signal_mask mask = mask_block_all();
    if (!*recorder_unforked || pid != sys_pid()) {
        if (wiped_in_child)
            *wiped_in_child = true;
        own_stack_call(start_again, &is_late);
    }
    mask_restore(mask);
}
