/* What the kernel has counted for the process or the calling thread. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_USAGE_H
#define LIBMCOUNT_BASE_USAGE_H

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/sys.h"

#include <sys/resource.h>

struct usage {
    bool is_known; /* a sandbox may refuse; the rest is then 0 */
    uint64_t system_ns, page_faults;
    unsigned long sleeps, switches; /* a sleep is one kind of switch */
    uint64_t peak_bytes;            /* resident */
};

/* `whose` is RUSAGE_SELF or RUSAGE_THREAD. */
static inline struct usage usage_of(int whose)
{
    struct {
        unsigned long user[2], system_seconds, system_us, peak_kib, memory[3];
        unsigned long minor_faults, major_faults, others[6], sleeps, preemptions;
    } raw = {0};
    bool is_known = SYS(getrusage, whose, &raw) == 0;
    return (struct usage){is_known,
                          raw.system_seconds * NS_PER_SECOND + raw.system_us * NS_PER_US,
                          (uint64_t)raw.minor_faults + raw.major_faults,
                          raw.sleeps,
                          raw.sleeps + raw.preemptions,
                          (uint64_t)raw.peak_kib << 10};
}

/* What the process has used in some span of time. */
struct spending {
    uint64_t cpu_ns, system_ns, page_faults;
};

static inline struct spending spending_plus(struct spending a, struct spending b)
{
    return (struct spending){a.cpu_ns + b.cpu_ns, a.system_ns + b.system_ns,
                             a.page_faults + b.page_faults};
}

static inline struct spending spending_minus(struct spending a, struct spending b)
{
    return (struct spending){excess(a.cpu_ns, b.cpu_ns), excess(a.system_ns, b.system_ns),
                             excess(a.page_faults, b.page_faults)};
}

/* Since the process began. Without `is_detailed`, the CPU time alone. */
static inline struct spending spending_so_far(bool is_detailed)
{
    struct usage usage = is_detailed ? usage_of(RUSAGE_SELF) : (struct usage){0};
    uint64_t ns = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    return (struct spending){ns, least(usage.system_ns, ns), usage.page_faults};
}

#endif
