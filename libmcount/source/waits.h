/* Time off the CPU, by stack and system call. entry/watcher.c looks at each thread now and then,
 * and passes on what it finds. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_SOURCE_WAITS_H
#define LIBMCOUNT_SOURCE_WAITS_H

#include "libmcount/base/lock.h"
#include "libmcount/base/losses.h"
#include "libmcount/source/blocking.h"
#include "libmcount/table/wait_account.h"
#include "libmcount/thread/task.h"

#define NO_LOSS LOSS_KINDS

/* Where a thread was seen. The frame before `frames` is FRAME_NO_CPU. */
struct wait_place {
    frame_id *frames;
    uint32_t depth;
    struct tags tags;
    uint64_t since_ns; /* when it was first seen there */
};

/* What is known of one thread's waits. It belongs to the thread's record, and is reused with it. */
struct watch {
    struct lock lock;
    int tid; /* 0 once the thread has ended */
    struct thread *thread;
    struct wait_account account;
    bool is_recording;
    uint64_t born_ns, seen_ns;  /* the second is when it was last known to be in `wait` */
    uint64_t waking_until_ns;   /* on its CPU clock; 0 if it was last seen at work */
    int64_t *shared_balance_ns; /* of the threads that run the same function, or NULL */

    struct wait_place wait; /* where a look last found it waiting */
    struct wait_place run;  /* the stack of its last sample of CPU time */
    bool has_new_run;
    enum loss_kind unknown_cause; /* why `wait` is unknown, or NO_LOSS */

    uint64_t stopped_ns; /* by stops_total_ns, at the last reading */
    int64_t owed_ns;     /* the part of the account's given_ns that source/blocking.c knows of */
    bool knows_ready;
    uint64_t ready_ns; /* by task_ready_ns, at the last look */

    /* Only entry/watcher.c uses these. */
    struct task task;
    struct task_place place; /* of `wait` */
    struct awaited awaited;
    uint64_t busy_looks;         /* in a row, that found that the thread had run */
    uint64_t named_ns, found_ns; /* when it last asked for the name, and for the place */
};

bool waits_are_on(void);

/* Spells out a value of TAG_SYSCALL. */
void waits_add_syscall_name(struct text *text, uint64_t value);

/* The calling thread is ending, but will stay in /proc, as a main thread does. Its time from now on
 * is no wait. Signals need not be blocked. */
void waits_stop_watching(void);

/* The mean time between looks, for one thread. It starts at its least. */
#define WAITS_SHORTEST_INTERVAL_NS (4 * NS_PER_MS)
void waits_set_look_interval(uint64_t ns);

/* How much longer the time is until the next look, since no thread has moved of late. */
void waits_set_rest(uint64_t ns);

/* The rest need the watch's lock. */

/* The thread's CPU time now, or 0 if it has ended. */
uint64_t watch_cpu_ns(const struct watch *watch);

/* Reads the thread's clocks. False if it has ended. */
bool watch_catch_up(struct watch *watch);

/* Whether the thread has not run since the last watch_catch_up. */
bool watch_is_current(const struct watch *watch);

/* The three results of a look: a new wait, a failure with its reason, or the thread's end. */
void watch_see_wait(struct watch *watch, const struct stack *stack, int call, uint64_t lock);
void watch_see_nothing(struct watch *watch, enum loss_kind reason);
void watch_see_end(struct watch *watch);

/* Ends a look. `ready_ns` is from task_ready_ns, or NULL. */
void watch_end_look(struct watch *watch, const uint64_t *ready_ns);

#endif
