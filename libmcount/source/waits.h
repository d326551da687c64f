/* Time off the CPU, by stack and system call. Each thread has a watch, which entry/watcher.c tells
 * what it sees. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_SOURCE_WAITS_H
#define LIBMCOUNT_SOURCE_WAITS_H

#include "libmcount/base/lock.h"
#include "libmcount/base/losses.h"
#include "libmcount/source/source.h"
#include "libmcount/table/wait_account.h"
#include "libmcount/thread/task.h"
#include "libmcount/thread/thread.h"

INTERNAL const struct source waits_source;

/* A stack with one more frame before its leaf, which says what the thread waited for. */
struct wait_place {
    frame_id *frames;
    uint32_t depth;
};

/* Like its thread's record, it is taken over by a later thread. */
struct watch {
    struct lock lock;
    int tid; /* 0 once the thread has ended */
    struct thread *thread;
    struct wait_account account;
    bool is_recording;
    uint64_t born_ns, seen_ns; /* the second is when it was last known to be in `wait` */
    uint64_t waking_until_ns;  /* on its CPU clock; 0 if it was last seen at work */
    int64_t *kinds_owed_ns;    /* for the threads that run the same function, or NULL */

    struct wait_place wait, run; /* where a look last found it, and a sample of its CPU time */
    bool has_new_run;
    enum loss unknown_cause; /* why `wait` is unknown, or LOSS_KINDS */

    bool knows_ready;
    uint64_t ready_ns; /* by task_ready_ns, at the last look */

    /* The watcher's own. */
    struct task task;
    uint64_t busy_looks;         /* in a row, that found that the thread had run */
    uint64_t named_ns, found_ns; /* when it last asked for the name, and for the place */
};

bool waits_are_on(void);

/* Before and after the calling thread gets its stack context: the first settles with the last
 * thread that had this record. */
void waits_take_over(struct thread *thread);
void waits_attach(struct thread *thread);

/* It will run this function. */
void waits_begin_thread(uintptr_t function);

/* In a forked child: lets go of the parent's thread that had this record. */
void waits_forget(struct thread *thread);

/* It is about to end. Unless `for_good` is set, its destructors are still watched. */
void waits_end_thread(bool for_good);

/* A sample of its CPU time had this stack. */
void waits_note_run(const struct stack *stack);

/* After recording has been switched on or off. */
void waits_follow_recording(void);

/* The mean time between looks, for one thread. It starts at its least. */
#define WAITS_FASTEST_PACE_NS (4 * NS_PER_MS)
void waits_set_pace(uint64_t ns);

/* The rest need the watch's lock. */

/* Reads the thread's clocks. False if it has ended. */
bool watch_catch_up(struct watch *watch);

/* Whether the thread has not run since then. */
bool watch_is_current(const struct watch *watch);

/* A look has found a new wait; or has failed for this reason; or has found that the thread ended.
 */
void watch_see_wait(struct watch *watch, const struct stack *stack, int call);
void watch_see_nothing(struct watch *watch, enum loss reason);
void watch_see_end(struct watch *watch);

/* Ends a look. `ready_ns` is from task_ready_ns, or NULL. */
void watch_end_look(struct watch *watch, const uint64_t *ready_ns);

#endif
