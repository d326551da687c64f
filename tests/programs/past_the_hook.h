/* Lets a program see whether its calls still reach the hook, on a 64-bit CPU. */
#ifndef TESTS_PROGRAMS_PAST_THE_HOOK_H
#define TESTS_PROGRAMS_PAST_THE_HOOK_H

#include "support.h"

/* The runtime's, as libmcount/abi/hook.h lays it down. */
extern __thread struct {
    const struct {
        unsigned long caller, callee, count, taken;
    } * slots;
    unsigned long mask;
} __mcount_view_v1 __attribute__((weak, tls_model("initial-exec")));

/* A number that changes whenever the hook counts a busy call of this thread's. */
static inline UNPROFILED unsigned long hook_activity(void)
{
    unsigned long sum = __mcount_view_v1.mask;
    for (unsigned long i = 0; __mcount_view_v1.mask && i <= __mcount_view_v1.mask / 16; i++)
        sum += __mcount_view_v1.slots[i].count;
    return sum;
}

/* Calls the function until the hook counts none of the calls that it makes. Returns how often. */
static inline UNPROFILED long call_until_past_the_hook(void (*function)(void))
{
    long calls = 0;
    FOR_SECONDS (20) {
        unsigned long before = hook_activity();
        REPEAT (20000)
            function();
        calls += 20000;
        if (hook_activity() == before)
            return calls;
    }
    CHECK(!"the hook still counts");
    return calls;
}

#endif
