#include "libmcount/record/recorder.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/pages.h"
#include "libmcount/record/gate.h"
#include "libmcount/record/patch.h"
#include "libmcount/record/sampler.h"
#include "libmcount/record/snapshot.h"
#include "libmcount/record/tracer.h"
#include "libmcount/record/whole.h"

static const bool always = true;
const volatile bool *recorder_unforked = &always;

static bool *fork_witness;
static const struct recorder_listener *listener;
static int pid;

void recorder_start(const struct settings *settings, const struct recorder_listener *new_listener)
{
    listener = new_listener;
    fork_witness = pages_get(sizeof *fork_witness);
    if (fork_witness) {
        *fork_witness = true;
        recorder_unforked = fork_witness;
    }
    modules_start();
    if (settings->patch)
        patch_start();
    sampler_start(settings->sample_signal, settings->hz);

    snapshot_lock();
    if (settings->paused) {
        gate_close(GATE_PAUSED);
        snapshot_reset();
    } else {
        snapshot_collect(); /* identifies the libraries whose constructors ran before ours */
    }
    whole_start(settings);
    snapshot_unlock();
    STORE(pid, sys_pid());
}

struct thread *recorder_attach(void)
{
    if (!recorder_is_here())
        return NULL;
    signal_mask mask = mask_block_all();
    struct thread *thread = thread_current();
    if (!thread && (thread = thread_claim())) {
        listener->attached(thread, &mask);
        tracer_attach(thread);
        sampler_attach(thread, mask);
    }
    mask_restore(mask);
    return thread;
}

struct tracer *recorder_tracer(void)
{
    if (!tracers_are_on())
        return NULL;
    recorder_notice_fork();
    if (!thread_current())
        recorder_attach();
    return tracer_own;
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
    losses_clear();
    threads_restart();
    gate_forget_unloading();
    snapshot_restart();
    sampler_restart(*(bool *)is_late);
    whole_restart();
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
