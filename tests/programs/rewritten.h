/* Lets a program see whether MCOUNT_PATCH has changed its code. */
#ifndef TESTS_PROGRAMS_REWRITTEN_H
#define TESTS_PROGRAMS_REWRITTEN_H

#include "support.h"

#include <string.h>

struct code {
    const void *function;
    unsigned char bytes[96];
};

static inline UNPROFILED struct code code_of(const void *function)
{
    struct code code = {function, {0}};
    memcpy(code.bytes, function, sizeof code.bytes);
    return code;
}

static inline UNPROFILED int is_rewritten(const struct code *code)
{
    return memcmp(code->bytes, code->function, sizeof code->bytes) != 0;
}

/* Calls the function until its code has changed, or the time is up. Returns how often. */
static inline UNPROFILED long call_until_rewritten(const struct code *code, double seconds)
{
    long calls = 0;
    FOR_SECONDS (seconds) {
        REPEAT (50000) /* or it would be watching the clock */
            CHECK(((long (*)(void))code->function)() == 0);
        calls += 50000;
        if (is_rewritten(code))
            break;
    }
    return calls;
}

#endif
