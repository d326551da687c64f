/* What one signal stands for. This is arithmetic alone: it reads no clock and keeps no state of its
 * own. docs/time.md gives the rules in words. Context: anywhere. */
#ifndef LIBMCOUNT_CLOCK_WEIGHT_H
#define LIBMCOUNT_CLOCK_WEIGHT_H

#include <stdbool.h>
#include <stdint.h>

/* How finely the tick samples. */
struct grain {
    uint64_t tick_ns;
    uint32_t ticks_per_sample;
};

/* The CPU time from one sample of the tick to the next. */
static inline uint64_t grain_step_ns(struct grain grain)
{
    return grain.ticks_per_sample * grain.tick_ns;
}

/* What a thread has done between two signals, each of either clock. */
struct interval {
    uint64_t ns;                  /* of CPU time */
    uint32_t ticks, kernel_ticks; /* that met the thread; and of those, in the kernel */
    bool has_slept;
    bool ends_period;   /* the signal is the task clock's */
    uint64_t period_ns; /* of the task clock; 0 if the thread has none */
    bool has_kind;      /* other threads run the same function */
    int64_t balance_ns; /* what those have used, less what their samples weigh */
};

/* What a thread has used and no sample has yet been given. Zero is a new thread's. */
struct account {
    _Alignas(8) uint64_t open_ns; /* since the last sample */
    _Alignas(8) int64_t debt_ns;  /* kernel time that waits for a tick to say where it was spent */
    int64_t owed_ns;              /* to the balance of its kind */
    uint32_t ticks;               /* towards the tick's next sample */
    uint32_t silent_ticks;        /* in user code, since the task clock's last signal */
    bool has_slept;               /* since the last sample */
    bool has_begun;               /* it has had a sample */
    bool follows_task_clock;
};

struct weight {
    uint64_t ns, kernel_ns; /* of the stack that was interrupted; and of that, in the kernel */
    uint64_t samples;       /* more than 1 if the signal was kept waiting, as by a system call */
    bool is_by_tick;        /* the thread had no other clock */
    /* Time that the thread used between the ticks, on stacks that nothing can tell. */
    uint64_t missed_ns, missed_kernel_ns;
    int64_t drawn_ns; /* the part of `ns` that is to be taken off the balance */
};

struct weight weigh(struct grain grain, struct account *account, const struct interval *interval);

/* Empties the account of a thread that ends `ns` after its last signal. Returns what that adds to
 * the balance of its kind. */
int64_t weigh_end(struct account *account, uint64_t ns);

/* CPU time since a thread's last signal. At most one of these is not 0. */
struct silence {
    uint64_t tail_ns;    /* its next sample will stand for it */
    uint64_t missed_ns;  /* it ran between the ticks */
    uint64_t overdue_ns; /* ticks met it, so it did not hear the signal */
};

struct silence weigh_silence(struct grain grain, uint64_t ns, uint32_t ticks);

#endif
