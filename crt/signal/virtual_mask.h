/* Signals that the calling thread believes it has blocked, but that are open so that we get them:
 * the sampling signal, the dump signal, and faults, which end a process at once if blocked. Where
 * abort does so too, SIGABRT is one of them.
 * Context: anywhere. */
#ifndef CRT_SIGNAL_VIRTUAL_MASK_H
#define CRT_SIGNAL_VIRTUAL_MASK_H

#include "libmcount/base/mask.h"

struct virtual_mask {
    signal_mask signals, along_with;
};

/* pthread_sigmask, as the program sees it; `mask` is NULL to change nothing. `how` is valid.
 * Returns the mask as it was. */
signal_mask virtual_mask_change(int how, const signal_mask *mask);

/* The held signals, while the kernel has the mask `real`. */
signal_mask virtual_mask_under(signal_mask real);

/* Returns what the kernel's mask, now `real`, must become. Signals that are held or in `to_open`
 * stay open if we still need them, and are really blocked if not. If sampling has moved to another
 * signal, the thread's clocks follow here, because only the thread itself can open that signal.
 * Call it with signals blocked. */
signal_mask virtual_mask_review(signal_mask real, signal_mask to_open);

/* Does that to the calling thread's mask. */
void virtual_mask_renew(void);

/* Really blocks the held signals, for a new thread or program to inherit. */
void virtual_mask_expose(void);

/* Around a handler of the program's that we call, whose action has `mask`. The kernel's mask
 * was `interrupted` when the signal came. */
struct virtual_mask virtual_mask_enter_handler(signal_mask mask, signal_mask interrupted);
void virtual_mask_leave_handler(struct virtual_mask before);

/* Around a wait that has a mask of its own, under which nothing is held. */
struct virtual_mask virtual_mask_begin_wait(void);
void virtual_mask_end_wait(struct virtual_mask before);

/* The signal is no longer held: the caller is about to block it really. */
void virtual_mask_forget(int number);

#endif
