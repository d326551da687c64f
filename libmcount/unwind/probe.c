#include "libmcount/unwind/probe.h"

#include "libmcount/base/sys.h"

enum { SMALLEST_PAGE = 4096 };

struct probe probe_around(uintptr_t address)
{
    uintptr_t page = address - address % SMALLEST_PAGE;
    return (struct probe){page, page + SMALLEST_PAGE};
}

bool probe_read(struct probe *probe, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;
    if (address < probe->low || address >= probe->high) {
        if (sys_try_address(address) != 0)
            return false;
        struct probe page = probe_around(address);
        probe->low = page.low == probe->high ? probe->low : page.low;
        probe->high = page.high;
    }
    *value = *(const volatile uintptr_t *)address;
    return true;
}
