/* Lets a program make sure of a sample. A thread that shares its CPU gets it just after a tick. If
 * it soon ends or reads its own clock, it gives it up before the next, and may do so for long. */
#ifndef TESTS_PROGRAMS_TICKS_H
#define TESTS_PROGRAMS_TICKS_H

#include "support.h"

/* The kernel's count of the ticks that have met this thread. Reading it ends no time slice. */
static inline UNPROFILED long long ticked_ns(void)
{
    enum { OWN_THREADS_TICKS = -4 };
    struct timespec time;
    CHECK(clock_gettime(OWN_THREADS_TICKS, &time) == 0);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Uses CPU time, in the function where it stands, until ticked_ns() has moved on. */
#define BURN_TO_A_TICK(since)                                           \
    for (long long since_ = (since); ticked_ns() == since_;)            \
        for (volatile int spin_ = 0; spin_ < 100000; spin_ = spin_ + 1) \
    KEEP()

#endif
