/* The clocks of one thread. It always has the tick, and beside that the task clock where that is
 * permitted and cheap. Context: anywhere, once clocks_configure has run. */
#ifndef LIBMCOUNT_CLOCK_CLOCKS_H
#define LIBMCOUNT_CLOCK_CLOCKS_H

#include "libmcount/base/settings.h"
#include "libmcount/base/usage.h"
#include "libmcount/clock/clock.h"
#include "libmcount/clock/weight.h"

enum clock_kind { CLOCK_KIND_TICK, CLOCK_KIND_TASK, CLOCK_KINDS };

/* What the kernel says of a thread at one moment. */
struct clock_reading {
    _Alignas(8) uint64_t cpu_ns, ticks_ns, user_ticks_ns; /* the last two move only at ticks */
    uint64_t real_ns;
    struct usage usage;
};

/* Zero is none. */
struct clocks {
    struct alarm alarms[CLOCK_KINDS];
    flag is_running;
    flag is_fresh;       /* it has been started since its last signal */
    int64_t *balance_ns; /* see struct interval; or NULL */
    struct account account;
    struct clock_reading last, at_review;
    unsigned long all_switches_at_review;
    uint64_t signals;
    uint32_t signals_since_review;
};

/* Without this there are no clocks. With a rate of 0 the tick sends signals that stand for no time.
 * Context: ordinary. */
void clocks_configure(const struct settings *settings);

/* The setting: 0, or the units of a histogram to a second. */
uint32_t clocks_hz(void);

struct grain clocks_grain(void);

/* The signal that clocks attached from now on send; 0 if there are none. */
void clocks_use_signal(int signal_number);
int clocks_signal(void);

/* The latest reason why a thread had no task clock, or TICK_NO_CAUSE. */
enum tick_cause clocks_tick_cause(void);

/* Whether an earlier program of this process has had clocks, and has so counted its own time. */
bool clocks_had_predecessor(const struct clocks *clocks);

/* Gives the calling thread clocks that do not yet run, in place of any that were there. False if it
 * can have none. Call it with signals blocked. */
bool clocks_attach(struct clocks *clocks, int tid);
void clocks_detach(struct clocks *clocks);

/* Whether the clocks still send a signal that sampling no longer uses. */
bool clocks_have_old_signal(const struct clocks *clocks);

/* Any thread may call these. Starting needs signals blocked, and returns its cost in CPU time. */
uint64_t clocks_start(struct clocks *clocks);
void clocks_stop(struct clocks *clocks);
void clocks_stop_task_clock(struct clocks *clocks);
struct backlog clocks_backlog(const struct clocks *clocks);

/* The rest are for the thread itself. */

/* Which of them sent the signal that is being handled, or CLOCK_KINDS. `clocks` may be NULL. */
enum clock_kind clocks_sender(const struct clocks *clocks, const siginfo_t *info);

struct signal_report {
    struct weight weight;
    uint64_t ready_ns; /* since the last signal, for which the thread had no CPU */
    bool has_slept;
    uint64_t own_ns; /* of CPU time, for changing the clocks */
};

/* Weighs that signal, and chooses the clocks anew if that is due. */
struct signal_report clocks_take(struct clocks *clocks, enum clock_kind sender);

/* Around an exec, which drops a pending signal of the tick's but not one of the task clock's. If it
 * fails, the time meanwhile goes to the next sample. */
void clocks_before_exec(struct clocks *clocks);
void clocks_after_failed_exec(struct clocks *clocks);

/* The next signal will not stand for the time until now. */
void clocks_skip(struct clocks *clocks);

/* For a thread that is about to end: adds its unsampled CPU time to the shared balance. */
void clocks_finish(struct clocks *clocks);

#endif
