/* How much CPU time one signal stands for. This is arithmetic alone: it reads no clock and keeps no
 * state of its own. docs/time.md gives the rules in words. Context: anywhere. */
#ifndef LIBMCOUNT_CLOCK_WEIGHT_H
#define LIBMCOUNT_CLOCK_WEIGHT_H

#include <stdbool.h>
#include <stdint.h>

/* How finely the tick samples. */
struct grain {
    uint64_t tick_ns;
    uint32_t ticks_per_sample;
};

/* A step is the CPU time from one sample of the tick to the next. */
static inline uint64_t grain_step_ns(struct grain grain)
{
    return grain.ticks_per_sample * grain.tick_ns;
}

/* What a thread has done between two signals, each of either clock. */
struct interval {
    uint64_t ns;                  /* of CPU time */
    uint32_t ticks, kernel_ticks; /* that found it running; and of those, in the kernel */
    bool has_slept;
    bool ends_period;   /* the signal is the task clock's */
    uint64_t period_ns; /* of the task clock; 0 if the thread has none */
    /* Threads with the same start function share a balance: the CPU time that the ended ones used,
     * less the weight of their samples. */
    bool has_balance;
    int64_t balance_ns;
};

/* The CPU time of a thread that is not yet in any sample. A new thread's is all zeros. */
struct account {
    _Alignas(8) uint64_t open_ns;          /* since the last sample */
    _Alignas(8) int64_t pending_kernel_ns; /* until a tick shows on which stack it was spent */
    int64_t for_balance_ns;                /* added to the shared balance when the thread ends */
    uint32_t ticks;                        /* towards the tick's next sample */
    uint32_t ticks_since_signal;           /* in user code, since the task clock's last signal */
    bool has_slept;                        /* since the last sample */
    bool has_begun;                        /* it has had a sample */
    bool follows_task_clock;
};

struct weight {
    uint64_t ns, kernel_ns; /* of the stack that was interrupted; and of that, in the kernel */
    uint64_t samples;       /* more than 1 if a long system call delayed the signal */
    bool is_by_tick;        /* the thread had no other clock */
    /* Time that the thread used between the ticks, so its stacks are unknown. */
    uint64_t missed_ns, missed_kernel_ns;
    int64_t drawn_ns; /* the part of `ns` that is to be taken off the balance */
};

struct weight weigh(struct grain grain, struct account *account, const struct interval *interval);

/* Empties the account of a thread that ends `ns` after its last signal. Returns the amount to add
 * to the shared balance. */
int64_t weigh_end(struct account *account, uint64_t ns);

/* CPU time since a thread's last signal. At most one of these is not 0. */
struct backlog {
    uint64_t tail_ns;    /* its next sample will stand for it */
    uint64_t missed_ns;  /* it ran between the ticks */
    uint64_t overdue_ns; /* ticks found it running, so the signal must be blocked */
};

struct backlog weigh_backlog(struct grain grain, uint64_t ns, uint32_t ticks);

#endif
