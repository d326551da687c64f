/* A flag that threads can wait for. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_EVENT_H
#define LIBMCOUNT_BASE_EVENT_H

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <limits.h>

/* Returns when it is set, or after `most_ns`. */
static inline void event_await(flag *event, uint64_t most_ns)
{
    enum { FUTEX_WAIT_UNTIL_IN_PROCESS = 137, ANY_WAKER = -1 };
    struct sys_time end = sys_time_from_ns(sys_clock_ns(CLOCK_MONOTONIC) + most_ns);
    while (SYS(futex, event, FUTEX_WAIT_UNTIL_IN_PROCESS, false, &end, NULL, ANY_WAKER) == -EINTR)
        continue;
}

static inline void event_set(flag *event)
{
    enum { FUTEX_WAKE_IN_PROCESS = 129 };
    STORE(*event, true);
    SYS(futex, event, FUTEX_WAKE_IN_PROCESS, INT_MAX);
}

#endif
