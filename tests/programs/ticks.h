/* Lets a program make sure of a sample. A thread that shares its CPU gets it just after a tick. If
 * it soon ends or reads its own clock, it gives it up before the next, and may do so for long. */
#ifndef TESTS_PROGRAMS_TICKS_H
#define TESTS_PROGRAMS_TICKS_H

#include "support.h"

/* The kernel's count of the ticks that have met this thread. Reading it ends no time slice. */
static inline UNPROFILED double ticked_seconds(void)
{
    enum { OWN_THREADS_TICKS = -4 };
    return seconds_on(OWN_THREADS_TICKS);
}

/* Uses CPU time, in the function where it stands, until ticked_seconds() has moved on. */
#define BURN_TO_A_TICK(since)                                           \
    for (double since_ = (since); ticked_seconds() == since_;)          \
        for (volatile int spin_ = 0; spin_ < 100000; spin_ = spin_ + 1) \
    KEEP()

#endif
