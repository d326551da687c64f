/* Gives a signal that has reached our handler back to the kernel, with the same details. Context: a
 * handler, with all signals blocked. */
#ifndef CRT_SIGNAL_RESEND_H
#define CRT_SIGNAL_RESEND_H

#include <signal.h>
#include <stdbool.h>

/* To this thread or to the process. False if a sandbox forbids it. */
bool resend(int number, siginfo_t *info, bool to_thread);

/* To this thread, ahead of any pending signals with the same number. */
void resend_first(int number, siginfo_t *info);

#endif
