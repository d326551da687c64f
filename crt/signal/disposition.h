/* What the program believes each signal's action to be, and what the kernel is really told.
 *
 * Our handler takes the place of the default action of the signals that we intercept. It also wraps
 * each handler of the program's: it is installed with the program's flags, and calls that handler.
 *
 * If the program takes the sampling signal for itself, sampling moves to a free one.
 * Context: anywhere, but for disposition_start. */
#ifndef CRT_SIGNAL_DISPOSITION_H
#define CRT_SIGNAL_DISPOSITION_H

#include "libmcount/base/mask.h"

#include <stdbool.h>

struct disposition_plan {
    int sample_signal, dump_signal; /* or 0 */
    signal_mask fatal;              /* intercepted only in order to write the profile first */
    bool is_guest;
    bool keeps_abort_open; /* SIGABRT must not really be blocked */
};

void disposition_start(const struct disposition_plan *plan);

/* In a forked child. */
void disposition_after_fork(void);

/* sigaction, as the program sees it. */
int disposition_change(int number, const struct sigaction *action, struct sigaction *old);

/* What is needed to deliver a signal. A whole struct sigaction is large for a small stack. */
struct disposition {
    void (*handler)(int); /* with SA_SIGINFO it takes three arguments */
    int flags;
    signal_mask mask;
};

/* The program's action for a signal that reached our handler. With `delivering`, a one-time
 * handler is used up. */
struct disposition disposition_read(int number, bool delivering);

static inline bool disposition_is_handler(void (*handler)(int))
{
    return handler != SIG_DFL && handler != SIG_IGN;
}

/* Whether the kernel blocks the signal for our handler, though the program has set SA_NODEFER.
 * Otherwise any number of its frames could pile up on our stack. */
static inline bool disposition_defers_at_entry(int number, int flags)
{
    return (flags & SA_NODEFER) && ((flags & SA_ONSTACK) || number >= SIGNAL_FIRST_REAL_TIME);
}

/* Whether our clocks send this signal, or once did. */
bool disposition_is_for_sampling(int number);

/* The signals that must not really be blocked. */
signal_mask disposition_kept_open(void);

/* The program waits for this signal, with sigwait or signalfd. */
void disposition_mark_awaited(int number);

/* Gives the kernel SIG_DFL or SIG_IGN in place of our handler. False if a sandbox forbids that. */
bool disposition_set_real(int number, void (*handler)(int));

/* Call these around the start of a program, by exec or in a child. It inherits ignored signals, so
 * those that we only pretend to ignore are really ignored meanwhile. Calls may overlap. */
void disposition_before_program(void);
void disposition_after_program(void);

/* Whether we pretend to ignore any signal. */
bool disposition_pretends(void);

#endif
