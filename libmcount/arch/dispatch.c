#include "libmcount/arch/dispatch.h"

#include "cpu.h"

static _Thread_local __attribute__((tls_model("initial-exec"))) volatile char *own_selector;

/* A static program can call the hook before it has thread-local data. */
static int is_in_use;

volatile char *dispatch_set_selector(volatile char *selector)
{
    volatile char *before = own_selector;
    own_selector = selector;
    if (selector)
        __atomic_store_n(&is_in_use, 1, __ATOMIC_RELAXED);
    return before;
}

/* A compiler would otherwise read the thread pointer ahead of the caller's test. */
static __attribute__((noinline)) char change_selector(char value)
{
    if (!own_selector)
        return 0;
    char before = *own_selector;
    if (before != value)
        *own_selector = value;
    return before;
}

char dispatch_open(void)
{
    if (!__atomic_load_n(&is_in_use, __ATOMIC_RELAXED))
        return 0;
    return change_selector(0);
}

void dispatch_close(char before)
{
    if (before)
        change_selector(before);
}

long dispatch_bypass(long number, long a, long b, long c, long d, long e, long f)
{
    char before = dispatch_open();
    long result = arch_syscall(number, a, b, c, d, e, f);
    dispatch_close(before);
    return result;
}
