/* A signal is virtually blocked if the calling thread believes it has blocked it, but we keep it
 * open in order to get it. That applies to the sampling signal, the dump signal and faults, which
 * end a process at once if blocked; and to SIGABRT where abort does the same. Context: anywhere. */
#ifndef CRT_SIGNAL_VIRTUAL_MASK_H
#define CRT_SIGNAL_VIRTUAL_MASK_H

#include "libmcount/base/mask.h"

struct virtual_mask {
    signal_mask signals, along_with;
};

/* pthread_sigmask, as the program sees it; `mask` is NULL to change nothing. `how` is valid.
 * Returns the mask as it was. */
signal_mask virtual_mask_change(int how, const signal_mask *mask);

/* The virtually blocked signals, while the kernel has the mask `real`. */
signal_mask virtual_mask_under(signal_mask real);

/* Returns what the kernel's mask, now `real`, must become. Signals that are virtually blocked or in
 * `to_open` stay open if we still need them, and are really blocked if not. If sampling has moved
 * to another signal, the thread's clocks switch to it here, because only the thread itself can
 * unblock it. Call it with signals blocked. */
signal_mask virtual_mask_review(signal_mask real, signal_mask to_open);

/* Applies virtual_mask_review to the calling thread's mask. */
void virtual_mask_renew(void);

/* Really blocks the virtually blocked signals, for a new thread or program to inherit. */
void virtual_mask_expose(void);

/* Around a handler of the program's that we call, whose action has `mask`. The kernel's mask
 * was `interrupted` when the signal came. */
struct virtual_mask virtual_mask_enter_handler(signal_mask mask, signal_mask interrupted);
void virtual_mask_leave_handler(struct virtual_mask before);

/* Around a wait that has a mask of its own, under which nothing is virtually blocked. */
struct virtual_mask virtual_mask_begin_wait(void);
void virtual_mask_end_wait(struct virtual_mask before);

/* The signal is no longer virtually blocked: the caller is about to block it really. */
void virtual_mask_forget(int number);

#endif
