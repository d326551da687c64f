/* Whether the process is recording, and whether the hit path may count. Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_GATE_H
#define LIBMCOUNT_THREAD_GATE_H

#include "libmcount/thread/thread.h"

enum {
    GATE_PAUSED = 1,
    GATE_STOPPED = 2,
    GATE_OFF = GATE_PAUSED | GATE_STOPPED,
    GATE_UNLOADING = 4, /* times the dlclose calls under way: count, but in the slow path */
};

INTERNAL unsigned gate_reasons;

/* 0 when the hit path may count. */
static inline unsigned gate_state(void)
{
    return LOAD(gate_reasons);
}

/* `reason` is GATE_PAUSED or GATE_STOPPED. When gate_close returns, no new call is counted. */
void gate_close(unsigned reason);
void gate_lift(unsigned reason);

/* Whether gate_close was ever called, in this process or before its fork. */
bool gate_has_paused(void);

/* What the process has used while it was neither paused nor stopped. */
struct spending gate_recorded(void);

/* GATE_STOPPED, at the end of the process: hit paths are left counting, for nobody to read. */
void gate_abandon(void);

/* True once, in the thread that called gate_abandon. */
bool gate_take_abandoned(void);

void gate_begin_unloading(void);
void gate_end_unloading(void);

/* Keeps dlclose waiting, for a moment and with signals blocked. False if one is already under way:
 * then nothing is pinned. */
bool gate_pin_libraries(void);
void gate_unpin_libraries(void);

/* A forked child's clock starts at 0, and other threads' dlclose calls will never end there. */
void gate_after_fork(void);

/* Lets the calling thread's hit path count one of its cached arcs, unless there is a reason not to.
 */
void gate_open(struct thread *thread, struct arc *arc);

#endif
