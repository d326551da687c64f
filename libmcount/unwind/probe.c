#include "libmcount/unwind/probe.h"

#include "libmcount/base/sys.h"

#include <errno.h>

enum { SMALLEST_PAGE = 4096, FUTEX_COMPARE_AND_REQUEUE_IN_PROCESS = 132 };

struct probe probe_around(uintptr_t address)
{
    uintptr_t page = address - address % SMALLEST_PAGE;
    return (struct probe){page, page + SMALLEST_PAGE};
}

/* This reads the word and then moves no waiter. Every sandbox and emulator allows futexes. */
static bool is_readable(uintptr_t address)
{
    static uint32_t nowhere;
    long result = SYS(futex, address, FUTEX_COMPARE_AND_REQUEUE_IN_PROCESS, 0, 0, &nowhere, 0);
    return result == 0 || result == -EAGAIN;
}

bool probe_read(struct probe *probe, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;
    if (address < probe->low || address >= probe->high) {
        if (!is_readable(address))
            return false;
        struct probe page = probe_around(address);
        probe->low = page.low == probe->high ? probe->low : page.low;
        probe->high = page.high;
    }
    *value = *(const volatile uintptr_t *)address;
    return true;
}
