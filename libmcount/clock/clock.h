/* What each clock provides: a way to send one thread a signal as it uses CPU time. clocks.c has the
 * list of them, and chooses among them. Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_CLOCK_CLOCK_H
#define LIBMCOUNT_CLOCK_CLOCK_H

#include "gmon/statistics.h"
#include "libmcount/base/compiler.h"

#include <signal.h>
#include <stdbool.h>

/* The state of one clock for one thread. All zeros means that there is none. */
struct alarm {
    int tid, signal_number;
    uintptr_t handle;               /* for the kernel's timer or event; 0 if there is none */
    _Alignas(8) uint64_t period_ns; /* of the task clock, while that runs */
    int process;                    /* that the handle belongs to; 0 if it never had one */
    int late_signal;                /* a former signal, of which one may still be pending */
};

struct start_result {
    enum tick_cause refusal; /* TICK_NO_CAUSE if it runs */
    uint64_t helper_ns;      /* CPU time that another thread used for this */
};

struct clock {
    /* Makes the alarm the calling thread's, in place of what it was. It does not yet run. Returns
     * false if it never can. */
    bool (*attach)(struct alarm *alarm, int tid, int signal_number);

    /* Gives the kernel's part back. */
    void (*detach)(struct alarm *alarm);

    /* Any thread may call these two. A running alarm that cannot be started again goes on as it
     * was. */
    struct start_result (*start)(struct alarm *alarm, uint64_t period_ns);
    void (*stop)(struct alarm *alarm);

    /* Whether it sent the signal that is being handled. `alarm` is the calling thread's, or NULL.
     * `is_current` says that the program has no use for a signal of this number. */
    bool (*sent)(const struct alarm *alarm, const siginfo_t *info, bool is_current);
};

/* A POSIX timer on the thread's CPU time. The kernel looks at it only on its tick, and then sends a
 * signal whether the thread is in user code or in the kernel. Every system has it. */
INTERNAL const struct clock tick_clock;

/* The kernel's task clock, of perf_event_open. It has any period, but signals only in user code. */
INTERNAL const struct clock task_clock;

/* Each of them takes one of the process's mappings. A forked child must set this to 0. */
INTERNAL unsigned task_clocks_running;

#endif
