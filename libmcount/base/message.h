/* The runtime's lines on standard error. */
#ifndef LIBMCOUNT_BASE_MESSAGE_H
#define LIBMCOUNT_BASE_MESSAGE_H

#include <stdbool.h>

/* Records which file standard error is. Lines go only there: once a program has closed it,
 * descriptor 2 may be one of its data files. Context: ordinary. */
void message_start(void);

/* Prints one line; the format is text_add's. It raises no signal and does not wait long for a
 * full pipe. Under `mcount run` the command prints it instead. Context: anywhere. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* While this is on, the calling thread has no standard error, and its lines wait for the next
 * message_catch_up in a thread that has. That is cheap if there are none. Context: anywhere. */
void message_postpone(bool postpones);
void message_catch_up(void);

void message_after_fork(void);

/* strerror for a positive error number, but safe anywhere. */
const char *message_for_error(int error);

#endif
