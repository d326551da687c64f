/* Being attached to a running process and its descendants, and gathering what they record.
 *
 * A process drops a reader that is silent for some seconds, so spend nearly all the time in
 * session_wait(). A session that was silent for too long attaches again by itself, and its next
 * profile names the gap among its losses. */
#ifndef TOOL_LIVE_SESSION_H
#define TOOL_LIVE_SESSION_H

#include "tool/model/profile.h"

#include <signal.h>

/* `pid` is as the user typed it, and `binaries` are those of --exe. When this returns, the first
 * window has begun. It is fatal if no process answers. */
struct session *session_open(const char *pid, const char *const *binaries, size_t binary_count)
    __attribute__((returns_nonnull));

/* Disconnects. Processes that were paused before the session are paused again. */
void session_close(struct session *session);

/* Nanoseconds by CLOCK_MONOTONIC. */
int64_t session_now(void);

enum session_event {
    SESSION_TIME,   /* the time has come */
    SESSION_INPUT,  /* `descriptor` can be read, or has hung up */
    SESSION_SIGNAL, /* a signal's handler has run */
    SESSION_END, /* no live process is left or expected; one more session_end_window() gives their
                    last data */
};

/* Gathers until one of those happens. `descriptor` may be -1. `mask` is as for ppoll. */
enum session_event session_wait(struct session *session, int64_t until_ns, int descriptor,
                                const sigset_t *mask);

/* Ends the window and begins the next. Returns the window's profile, with names; its duration_ns is
 * the window's length, and its memory in use is that at the end. It has no types if no process
 * answered. The profile is the session's, lasts until the next call, and may be narrowed. A
 * function has the same number in every window. With `is_last`, it disconnects before the
 * names are looked up. */
struct profile *session_end_window(struct session *session, bool is_last)
    __attribute__((returns_nonnull));

/* The process that the user named: its id and its command line. */
int session_pid(const struct session *session);
const char *session_command(const struct session *session);

/* How many processes are attached now. */
size_t session_process_count(const struct session *session);

#endif
