#include "libmcount/arch/dispatch.h"

#include "cpu.h"

static _Thread_local __attribute__((tls_model("initial-exec"))) volatile char *own_selector;

volatile char *dispatch_set_selector(volatile char *selector)
{
    volatile char *before = own_selector;
    own_selector = selector;
    return before;
}

char dispatch_open(void)
{
    if (!own_selector)
        return 0;
    char before = *own_selector;
    if (before)
        *own_selector = 0;
    return before;
}

void dispatch_close(char before)
{
    if (before && own_selector)
        *own_selector = before;
}

long dispatch_bypass(long number, long a, long b, long c, long d, long e, long f)
{
    char before = dispatch_open();
    long result = arch_syscall(number, a, b, c, d, e, f);
    dispatch_close(before);
    return result;
}
