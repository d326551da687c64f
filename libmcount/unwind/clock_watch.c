/* The last time that the thread has read, or the deadline that it made of it, is still in a
 * register or on its stack. The ticks may meet the thread as it reads the clock again. Or they all
 * meet its work, and then that time is equally far away at each. */
#include "libmcount/unwind/clock_watch.h"

#include "libmcount/arch/unwinding.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/module/module.h"
#include "libmcount/unwind/probe.h"

/* The function that read it may have returned, or may be a few calls further out. */
enum { BYTES_BELOW = 256, BYTES_ABOVE = 512 };

#define OLDEST_NS (20 * NS_PER_MS)
#define SAME_AGE_NS (20 * NS_PER_US)

struct search {
    uint64_t now_ns[2]; /* by the two clocks that programs use */
    uint64_t age_ns;    /* the distance to the nearest time so far, before or after now */
};

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static void consider(struct search *search, uint64_t ns)
{
    for (size_t i = 0; i < COUNT_OF(search->now_ns); i++)
        search->age_ns = least(search->age_ns, distance(ns, search->now_ns[i]));
}

/* To a microsecond; 0 unless the bits are those of a double from 1 to 2^32. */
static uint64_t ns_of_seconds(uint64_t bits)
{
    enum { FRACTION_BITS = 52, EXPONENT_OF_ONE = 1023, KEPT_BITS = 20 };
    uint64_t exponent = (bits >> FRACTION_BITS) - EXPONENT_OF_ONE, one = UINT64_C(1)
                                                                         << FRACTION_BITS;
    uint64_t fixed =
        exponent < 32 ? (bits % one + one) >> (FRACTION_BITS - KEPT_BITS - exponent) : 0;
    return scaled(fixed << (SCALE_BITS - KEPT_BITS), NS_PER_SECOND);
}

/* Two words may be a timespec or a timeval. 64 bits may count nanoseconds, microseconds or seconds.
 */
static void consider_words(struct search *search, uintptr_t first, uintptr_t second)
{
    uint64_t whole = sizeof second == 8 ? second : (uint64_t)second << 32 | first;
    consider(search, whole);
    consider(search, whole * NS_PER_US);
    consider(search, ns_of_seconds(whole));
    if (second < NS_PER_SECOND) {
        consider(search, first * NS_PER_SECOND + second);
        consider(search, first * NS_PER_SECOND + second * NS_PER_US);
    }
}

static uint64_t nearest_age(const ucontext_t *interrupted, uint64_t now_ns)
{
    struct search search = {{now_ns, sys_clock_ns(CLOCK_REALTIME)}, UINT64_MAX};
    uintptr_t registers[ARCH_REGISTERS] = {0};
    arch_read_registers(interrupted, registers);
    for (size_t i = 0; i < ARCH_REGISTERS; i++)
        consider_words(&search, i ? registers[i - 1] : 0, registers[i]);
    struct probe probe = {0};
    uintptr_t sp = registers[ARCH_SP], before = 0, word = 0;
    for (uintptr_t at = sp - BYTES_BELOW; at < sp + BYTES_ABOVE && probe_read(&probe, at, &word);
         at += sizeof word, before = word)
        consider_words(&search, before, word);
    return search.age_ns;
}

/* A loop that merely looks at the time now and then has the same age twice by chance, but not for
 * long. */
static bool keeps_its_age(struct clock_watch *watch, uint64_t age_ns)
{
    enum { SURE = 8, BEST = 2 * SURE, PENALTY = 2 };
    bool is_same = age_ns > 2 * SAME_AGE_NS && distance(age_ns, watch->age_ns) < SAME_AGE_NS;
    watch->score += is_same ? watch->score < BEST : -PENALTY;
    if (watch->score <= 0)
        *watch = (struct clock_watch){age_ns, 0};
    return is_same && watch->score >= SURE;
}

bool clock_watch_is_seen(struct clock_watch *watch, const ucontext_t *interrupted, uint64_t now_ns)
{
    uint64_t age_ns = nearest_age(interrupted, now_ns);
    bool is_reading =
        modules_vdso() && module_holds(modules_vdso(), arch_interrupted_pc(interrupted));
    return age_ns < OLDEST_NS && (keeps_its_age(watch, age_ns) || is_reading);
}
