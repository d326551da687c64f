/* The last time that the thread has read is still on its stack. The ticks may meet the thread as it
 * reads the clock again. Or they all meet its work, and then that time is equally old at each. */
#include "libmcount/unwind/clock_watch.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/module/module.h"
#include "libmcount/unwind/probe.h"

/* The function that read it may have returned, or may be a few calls further out. */
enum { BYTES_BELOW = 256, BYTES_ABOVE = 512 };

#define OLDEST_NS (20 * NS_PER_MS)
#define SAME_AGE_NS (20 * NS_PER_US)

/* The age of a timespec or a timeval; over OLDEST_NS if the two words are no recent time. */
static uint64_t age_of(uintptr_t seconds, uintptr_t fraction, uint64_t now_ns)
{
    if (seconds != (uintptr_t)(now_ns / NS_PER_SECOND) || fraction >= NS_PER_SECOND)
        return UINT64_MAX;
    return least(now_ns % NS_PER_SECOND - fraction, now_ns % NS_PER_SECOND - fraction * NS_PER_US);
}

static uint64_t youngest_near(uintptr_t sp, uint64_t now_ns)
{
    uint64_t date_ns = sys_clock_ns(CLOCK_REALTIME), age_ns = UINT64_MAX;
    struct probe probe = {0};
    uintptr_t before = 0, word = 0;
    for (uintptr_t at = sp - BYTES_BELOW; at < sp + BYTES_ABOVE && probe_read(&probe, at, &word);
         at += sizeof word, before = word)
        age_ns = least(age_ns, least(age_of(before, word, now_ns), age_of(before, word, date_ns)));
    return age_ns;
}

bool clock_watch_is_seen(const ucontext_t *interrupted, uint64_t now_ns, uint64_t *age_ns)
{
    uint64_t before_ns = *age_ns;
    *age_ns = youngest_near(arch_interrupted_sp(interrupted), now_ns);
    bool is_reading =
        modules_vdso() && module_holds(modules_vdso(), arch_interrupted_pc(interrupted));
    bool is_as_old = *age_ns > 2 * SAME_AGE_NS &&
                     greatest(*age_ns, before_ns) - least(*age_ns, before_ns) < SAME_AGE_NS;
    return *age_ns < OLDEST_NS && (is_reading || is_as_old);
}
