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

static inline UNPROFILED double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Uses this much CPU time, in the function where it stands. A long burn reads the clock seldom: on
 * a busy machine each reading may end the time slice, and a thread can then dodge tick after tick.
 */
#define BURN(seconds)                                                              \
    for (double until_ = thread_seconds() + (seconds); thread_seconds() < until_;) \
        for (volatile int spin_ = 0; spin_ < ((seconds) < 0.1 ? 100000 : 2000000); \
             spin_ = spin_ + 1)

#endif
