/* Sets of signals, and the calling thread's mask as the kernel has it. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_MASK_H
#define LIBMCOUNT_BASE_MASK_H

#include "libmcount/arch/arch.h"

#include <stdbool.h>

enum { SIGNAL_FIRST_REAL_TIME = 32, SIGNAL_LAST = 64 };

typedef uint64_t signal_mask;

#define MASK_ALL (~(signal_mask)0)

/* Empty for a number that is no signal. */
static inline signal_mask mask_of(int number)
{
    return number >= 1 && number <= SIGNAL_LAST ? (signal_mask)1 << (number - 1) : 0;
}

/* What an instruction raises when it cannot go on. */
static inline signal_mask mask_of_faults(void)
{
    return mask_of(SIGSEGV) | mask_of(SIGBUS) | mask_of(SIGFPE) | mask_of(SIGILL) |
           mask_of(SIGTRAP) | mask_of(SIGSYS);
}

static inline signal_mask mask_of_unblockable(void)
{
    return mask_of(SIGKILL) | mask_of(SIGSTOP);
}

/* What is sure to be blocked when it reads so. An emulator cannot block all of the real-time
 * signals, and may claim to block the unblockable. */
static inline signal_mask mask_of_classic(void)
{
    return (mask_of(SIGNAL_FIRST_REAL_TIME) - 1) & ~mask_of_unblockable();
}

/* What the C library keeps for itself. Context: not the hook. */
static inline signal_mask mask_of_reserved(void)
{
    return mask_of(SIGRTMIN) - mask_of(SIGNAL_FIRST_REAL_TIME);
}

/* What cannot be caught, or stops and continues a process, or governs its children. */
static inline signal_mask mask_of_job_control(void)
{
    return mask_of_unblockable() | mask_of(SIGTSTP) | mask_of(SIGTTIN) | mask_of(SIGTTOU) |
           mask_of(SIGCONT) | mask_of(SIGCHLD);
}

/* What can be caught, and ends the process if it is not. Context: not the hook. */
static inline signal_mask mask_of_fatal(void)
{
    return ~(mask_of_job_control() | mask_of_reserved() | mask_of(SIGURG) | mask_of(SIGWINCH));
}

/* The kernel reads and writes only the start of a sigset_t, and so do these. */
static inline signal_mask mask_from_set(const sigset_t *set)
{
    signal_mask mask;
    __builtin_memcpy(&mask, set, sizeof mask);
    return mask;
}

static inline void mask_to_set(signal_mask mask, sigset_t *set)
{
    __builtin_memcpy(set, &mask, sizeof mask);
}

/* `how` is SIG_BLOCK, SIG_UNBLOCK or SIG_SETMASK. Returns the mask as it was. */
static inline signal_mask mask_change(int how, signal_mask mask)
{
    signal_mask before = 0;
    SYS(rt_sigprocmask, how, &mask, &before, sizeof mask);
    return before;
}

static inline signal_mask mask_block_all(void)
{
    return mask_change(SIG_BLOCK, MASK_ALL);
}

static inline void mask_restore(signal_mask mask)
{
    mask_change(SIG_SETMASK, mask);
}

static inline signal_mask mask_pending(void)
{
    signal_mask pending = 0;
    SYS(rt_sigpending, &pending, sizeof pending);
    return pending;
}

/* Takes one pending signal of `mask`, if there is one. `info` may be NULL. */
static inline bool mask_take(signal_mask mask, siginfo_t *info)
{
    const long at_once[2] = {0, 0};
    return SYS(rt_sigtimedwait, &mask, info, at_once, sizeof mask) > 0;
}

#endif
