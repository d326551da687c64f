#include "libmcount/entry/loading.h"

#include "libmcount/base/run_status.h"
#include "libmcount/base/text.h"

/* Loading takes about a millisecond, and some microseconds for each page that it brings in. Far
 * more than that was the work of an earlier program, such as a script that ends in exec. */
#define MOST_FIXED_NS (10 * NS_PER_MS)
#define MOST_NS_PER_PAGE (50 * NS_PER_US)

static uint64_t resident_pages(void)
{
    char text[64] = "";
    uint64_t pages = 0;
    sys_read_file("/proc/self/statm", text, sizeof text - 1);
    const char *rest = text_read_number(text, &pages);
    return rest && *rest == ' ' && text_read_number(rest + 1, &pages) ? pages : 0;
}

struct spending loading_part(struct spending so_far, bool has_predecessor)
{
    uint64_t ns = so_far.cpu_ns;
    if (has_predecessor)
        ns = run_status_program() ? excess(ns, run_status_take_used()) : 0;
    if (ns > MOST_FIXED_NS && ns > MOST_FIXED_NS + resident_pages() * MOST_NS_PER_PAGE)
        ns = 0;
    uint64_t scale = scale_between(ns, so_far.cpu_ns);
    return (struct spending){ns, scaled(so_far.system_ns, scale),
                             scaled(so_far.page_faults, scale)};
}
