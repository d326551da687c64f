#include "libmcount/unwind/probe.h"

#include "libmcount/base/sys.h"

/* Linux 5.14. It fails unless the page can be read. */
enum { ADVISE_POPULATE_READ = 22 };

static uintptr_t advised_page_bytes; /* 0 unless madvise is used */

static bool is_readable_by_advice(uintptr_t address, uintptr_t page_bytes)
{
    return SYS(madvise, address - address % page_bytes, 1, ADVISE_POPULATE_READ) == 0;
}

/* An emulator may say yes to any advice. */
void probes_avoid_futex(uintptr_t page_bytes)
{
    if (is_readable_by_advice((uintptr_t)&page_bytes, page_bytes) &&
        !is_readable_by_advice(0, page_bytes))
        advised_page_bytes = page_bytes;
}

static bool is_readable(uintptr_t address)
{
    return advised_page_bytes ? is_readable_by_advice(address, advised_page_bytes)
                              : sys_try_address(address) == 0;
}

struct probe probe_around(uintptr_t address)
{
    uintptr_t page = address - address % PROBE_PAGE_BYTES;
    return (struct probe){page, page + PROBE_PAGE_BYTES, NULL};
}

static bool read_copy(struct probe *probe, uintptr_t address, uintptr_t *value)
{
    if (address < probe->low || address >= probe->high) {
        struct probe page = probe_around(address);
        bool is_there = sys_copy(probe->copy, page.low, PROBE_PAGE_BYTES) == PROBE_PAGE_BYTES;
        probe->low = page.low;
        probe->high = is_there ? page.high : page.low;
        if (!is_there)
            return false;
    }
    *value = probe->copy[(address - probe->low) / sizeof *value];
    return true;
}

bool probe_read(struct probe *probe, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;
    if (probe->copy)
        return read_copy(probe, address, value);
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
