#include "crt/fork.h"

#include "crt/background/background.h"
#include "crt/libc.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/stack/context.h"

static THREAD_LOCAL signal_mask blocked_for_fork;

/* Blocks sampling. Older kernels restart a fork when a signal arrives, so a slow one never ends. */
static void before(void)
{
    recorder_notice_fork();
    sampler_before_fork();
    signal_mask sampling = mask_of(clocks_signal());
    blocked_for_fork = sampling & ~mask_change(SIG_BLOCK, sampling);
}

/* A sample that arrives on unblocking was due during the fork, and is not charged to us. */
static void in_parent(void)
{
    if (stack_context_own)
        stack_context_own->sample_is_late = true;
    mask_change(SIG_UNBLOCK, blocked_for_fork);
    if (stack_context_own)
        stack_context_own->sample_is_late = false;
}

static void in_child(void)
{
    int errno_before = errno;
    recorder_follow_fork(false);
    in_parent();
    background_after_fork();
    errno = errno_before;
}

void fork_follow_bare(void)
{
    int errno_before = errno;
    if (recorder_pid() != 0)
        recorder_follow_fork(false);
    errno = errno_before;
}

void fork_start(void)
{
    pthread_atfork(before, in_parent, in_child);
}
