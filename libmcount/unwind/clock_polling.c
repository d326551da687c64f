/* The last time that the thread has read, or a deadline computed from it, is still in a register or
 * on its stack. The thread counts as polling if the tick finds it reading the clock again, or if
 * that time keeps advancing by whole ticks from one tick to the next. */
#include "libmcount/unwind/clock_polling.h"

#include "libmcount/arch/unwinding.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/module/module.h"
#include "libmcount/unwind/probe.h"

/* The function that read it may have returned, or may be a few calls further out. */
enum { BYTES_BELOW = 256, BYTES_ABOVE = 512 };

#define FURTHEST_NS (20 * NS_PER_MS)
#define TOLERANCE_NS (5 * NS_PER_US)

struct search {
    uint64_t now_ns[2]; /* by CLOCK_MONOTONIC, and by CLOCK_REALTIME */
    uint64_t found_ns;  /* the time so far that is nearest to now, by the first of those; or 0 */
};

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static void consider(struct search *search, uint64_t ns)
{
    for (size_t i = 0; i < COUNT_OF(search->now_ns); i++)
        if (distance(ns, search->now_ns[i]) <
            least(FURTHEST_NS, distance(search->found_ns, search->now_ns[0])))
            search->found_ns = ns - search->now_ns[i] + search->now_ns[0];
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

/* Two words may be a timespec or a timeval. 64 bits may be in ns, in us, or a double of seconds. */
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

static uint64_t find_time(const ucontext_t *interrupted)
{
    struct search search = {{sys_clock_ns(CLOCK_MONOTONIC), sys_clock_ns(CLOCK_REALTIME)}, 0};
    if (search.now_ns[0] == 0) /* a sandbox refuses the clock */
        return 0;
    uintptr_t registers[ARCH_REGISTERS] = {0};
    arch_read_registers(interrupted, registers);
    for (size_t i = 0; i < ARCH_REGISTERS; i++)
        consider_words(&search, i ? registers[i - 1] : 0, registers[i]);
    struct probe probe = {0};
    uintptr_t sp = registers[ARCH_SP], before = 0, word = 0;
    for (uintptr_t at = sp - BYTES_BELOW; at < sp + BYTES_ABOVE && probe_read(&probe, at, &word);
         at += sizeof word, before = word)
        consider_words(&search, before, word);
    return search.found_ns;
}

static bool are_whole_ticks_apart(uint64_t a, uint64_t b, uint64_t tick_ns)
{
    return (distance(a, b) + TOLERANCE_NS) % tick_ns < 2 * TOLERANCE_NS;
}

/* A loop that merely looks at the time now and then keeps step by chance, but not for long. The
 * coarse clocks always do, since the tick moves them. */
static bool keeps_step(struct clock_polling *polling, uint64_t ns, uint64_t tick_ns)
{
    enum { SURE = 16, BEST = 2 * SURE };
    bool is_in_step = are_whole_ticks_apart(ns, polling->anchor_ns, tick_ns) &&
                      !are_whole_ticks_apart(ns, sys_clock_ns(CLOCK_MONOTONIC_COARSE), tick_ns);
    if (distance(ns, polling->last_ns) > TOLERANCE_NS)
        polling->score += is_in_step ? polling->score < BEST : -1;
    polling->last_ns = ns;
    if (polling->score < 0)
        *polling = (struct clock_polling){ns, ns, 0};
    return is_in_step && polling->score >= SURE;
}

bool clock_polling_is_seen(struct clock_polling *polling, const ucontext_t *interrupted,
                           uint64_t tick_ns)
{
    uint64_t ns = find_time(interrupted);
    bool is_reading =
        modules_vdso() && module_holds(modules_vdso(), arch_interrupted_pc(interrupted));
    return ns > 0 && (keeps_step(polling, ns, tick_ns) || is_reading);
}
