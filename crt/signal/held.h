/* Signals that the calling thread believes it has blocked, but that are open so that we get them:
 * the sampling signal, the dump signal, and faults, which end a process at once if blocked.
 * Context: anywhere. */
#ifndef CRT_SIGNAL_HELD_H
#define CRT_SIGNAL_HELD_H

#include "libmcount/base/mask.h"

struct held {
    signal_mask signals, along_with;
};

/* pthread_sigmask, as the program sees it; `mask` is NULL to change nothing. `how` is valid.
 * Returns the mask as it was. */
signal_mask held_change(int how, const signal_mask *mask);

/* The held signals, while the kernel has the mask `real`. */
signal_mask held_under(signal_mask real);

/* Takes `mask` as the program's, and returns the one to give the kernel. */
signal_mask held_take_over(signal_mask mask);

/* Really blocks the held signals, for a new thread or program to inherit. */
void held_expose(void);

/* Of the held signals, opens those that are to be kept open, and really blocks the rest. */
void held_renew(void);

/* Around a handler of the program's that we call, whose action has `mask`. */
struct held held_enter_handler(signal_mask mask);
void held_leave_handler(struct held before);

/* The signal is no longer held: the caller is about to block it really. */
void held_forget(int number);

#endif
