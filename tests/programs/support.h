/* What the test programs share. */
#ifndef TESTS_PROGRAMS_SUPPORT_H
#define TESTS_PROGRAMS_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Keeps a function from being dropped as empty, or its last call from becoming a jump. */
#define KEEP() __asm__ volatile("" ::: "memory")

/* Keeps a function whole, under its own name, at any optimisation level. */
#if __has_attribute(noclone)
#define INTACT __attribute__((noinline, noclone))
#else
#define INTACT __attribute__((noinline))
#endif

#define UNPROFILED __attribute__((no_instrument_function))

#define REPEAT(times) for (long repeat_ = 0, times_ = (times); repeat_ < times_; repeat_++)

#define CHECK(condition)                                                     \
    do {                                                                     \
        if (!(condition)) {                                                  \
            printf("%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
            exit(99);                                                        \
        }                                                                    \
    } while (0)

static inline UNPROFILED double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline UNPROFILED double thread_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

struct budget {
    double thread_end, wall_end;
};

/* Reading the thread's clock lets the kernel end its time slice between two ticks. On a busy
 * machine a thread that reads it often can dodge tick after tick, and get no samples. So it is read
 * only when the wall clock says that the time may be up. */
static inline UNPROFILED int has_time_left(struct budget *budget)
{
    if (seconds_on(CLOCK_MONOTONIC) < budget->wall_end)
        return 1;
    double left = budget->thread_end - thread_seconds();
    budget->wall_end = seconds_on(CLOCK_MONOTONIC) + left;
    return left > 0;
}

/* Repeats a statement until the thread has used this much CPU time. */
#define FOR_SECONDS(seconds) \
    for (struct budget budget_ = {thread_seconds() + (seconds), 0}; has_time_left(&budget_);)

/* Uses this much CPU time, in the function where it stands. */
#define BURN(seconds)     \
    FOR_SECONDS (seconds) \
        for (volatile int spin_ = 0; spin_ < 100000; spin_ = spin_ + 1)

#endif
