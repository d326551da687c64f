#include "libmcount/entry/recorder.h"

#include "libmcount/base/lock.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/patch.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/entry/pause.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/source/waits.h"
#include "libmcount/thread/recording.h"

#include <sys/auxv.h>

static const bool always = true;
const volatile bool *recorder_unforked = &always;

static bool *fork_witness;
static const struct recorder_listener *listener;
static int pid;

void recorder_start(const struct settings *settings, const struct recorder_listener *new_listener)
{
    listener = new_listener;
    pages_start(getauxval(AT_PAGESZ));
    fork_witness = pages_get_wiped(sizeof *fork_witness);
    if (fork_witness) {
        *fork_witness = true;
        recorder_unforked = fork_witness;
    }
    modules_start();
    if (settings->patch)
        patch_start();
    sampler_start(settings);
    pause_start(settings);
    snapshots_start(settings);
    STORE(pid, sys_pid());
}

THREAD_LOCAL unsigned recorder_slow_paths;

static void forget_parents_thread(struct thread *thread)
{
    trampolines_forget(thread);
    waits_forget(thread);
}

struct thread *recorder_attach(void)
{
    if (!recorder_is_here())
        return NULL;
    signal_mask mask = mask_block_all();
    struct thread *thread = thread_current();
    if (!thread && (thread = thread_claim(forget_parents_thread))) {
        listener->attached(thread, &mask);
        waits_take_over(thread);
        stack_context_attach(thread);
        waits_attach(thread);
        trampolines_attach(thread);
        sampler_attach(thread, mask);
    }
    mask_restore(mask);
    return thread;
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
    trampolines_after_fork();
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
        if (fork_witness)
            *fork_witness = true;
        own_stack_call(start_again, &is_late);
    }
    mask_restore(mask);
}
