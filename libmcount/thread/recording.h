/* Whether the process is recording, and whether the hit path may count. Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_RECORDING_H
#define LIBMCOUNT_THREAD_RECORDING_H

#include "libmcount/thread/thread.h"

enum {
    RECORDING_PAUSED = 1,
    RECORDING_STOPPED = 2,
    RECORDING_OFF = RECORDING_PAUSED | RECORDING_STOPPED,
    RECORDING_UNLOADING = 4, /* added for each dlclose under way; calls take the slow path */
};

INTERNAL unsigned recording_reasons;

/* 0 when the hit path may count. */
static inline unsigned recording_state(void)
{
    return LOAD(recording_reasons);
}

/* `reason` is RECORDING_PAUSED or RECORDING_STOPPED. When recording_turn_off returns, no new call
 * is counted. */
void recording_turn_off(unsigned reason);
void recording_turn_on(unsigned reason);

/* Whether recording_turn_off was ever called, in this process or before its fork. */
bool recording_has_paused(void);

/* What the process has used while it was neither paused nor stopped. */
struct spending recording_usage(void);

/* Sets RECORDING_STOPPED at exit. The arcs stay open, since nobody reads their counts again. */
void recording_abandon(void);

/* True once, in the thread that called recording_abandon. */
bool recording_take_abandoned(void);

void recording_begin_unloading(void);
void recording_end_unloading(void);

/* Keeps dlclose waiting, for a moment and with signals blocked. False if one is already under way:
 * then nothing is pinned. */
bool recording_pin_libraries(void);
void recording_unpin_libraries(void);

/* A forked child's clock starts at 0, and other threads' dlclose calls will never end there. */
void recording_after_fork(void);

/* Lets the calling thread's hit path count a cached arc, unless the recording state forbids it. */
void recording_open_arc(struct thread *thread, struct arc *arc);

#endif
