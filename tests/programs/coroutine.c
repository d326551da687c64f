/* Profiled calls, and samples, on a stack far too small for a signal. */
#include "scenario.h"

#include <ucontext.h>

static ucontext_t outer, inner;
static struct {
    char below[8192];
    _Alignas(16) char stack[1024];
} memory;

void coroutine(void)
{
    for (;;) {
        call_leaf(10000);
        swapcontext(&inner, &outer);
    }
}

SCENARIO(take_turns)
{
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = memory.stack, .ss_size = sizeof memory.stack};
    makecontext(&inner, coroutine, 0);
    REPEAT (2000)
        swapcontext(&outer, &inner);
    for (size_t i = 0; i < sizeof memory.below; i++)
        CHECK(memory.below[i] == 0);
}
