#include "libmcount/thread/recording.h"

#include "libmcount/base/lock.h"

unsigned recording_reasons;
static THREAD_LOCAL flag abandoned_here;
static unsigned pins;
static flag has_paused;

/* Guards these two, and lets one thread at a time close caches. */
static struct lock lock;
static struct spending recorded, when_opened;

static struct spending since_opened(void)
{
    return recording_state() & RECORDING_OFF
               ? (struct spending){0}
               : spending_minus(spending_so_far(clocks_hz() > 0), when_opened);
}

struct spending recording_usage(void)
{
    lock_take(&lock);
    struct spending spending = spending_plus(recorded, since_opened());
    lock_release(&lock);
    return spending;
}

/* This sets the reason and then closes the arcs. recording_open_arc opens an arc and then reads the
 * reasons. Both have a fence in between, so no arc stays open in a race. */
static void add_reason(unsigned reason, bool closes_caches)
{
    lock_take(&lock);
    if (reason == RECORDING_UNLOADING) {
        FETCH_ADD(recording_reasons, reason);
    } else {
        recorded = spending_plus(recorded, since_opened());
        __atomic_fetch_or(&recording_reasons, reason, __ATOMIC_SEQ_CST);
    }
    FULL_FENCE();
    for (struct thread *thread = threads_first(); closes_caches && thread; thread = thread->next)
        arc_cache_close(&thread->cache);
    FULL_FENCE();
    lock_release(&lock);
}

void recording_open_arc(struct thread *thread, struct arc *arc)
{
    arc_cache_open(&thread->cache, arc);
    if (__atomic_load_n(&recording_reasons, __ATOMIC_SEQ_CST) != 0)
        arc_close(arc);
}

void recording_abandon(void)
{
    add_reason(RECORDING_STOPPED, false);
    abandoned_here = true;
}

bool recording_take_abandoned(void)
{
    return abandoned_here && EXCHANGE(abandoned_here, false);
}

bool recording_has_paused(void)
{
    return LOAD(has_paused);
}

void recording_turn_off(unsigned reason)
{
    STORE(has_paused, true);
    add_reason(reason, true);
}

void recording_turn_on(unsigned reason)
{
    lock_take(&lock);
    if ((__atomic_fetch_and(&recording_reasons, ~reason, __ATOMIC_SEQ_CST) & RECORDING_OFF) ==
        reason)
        when_opened = spending_so_far(clocks_hz() > 0);
    lock_release(&lock);
}

bool recording_pin_libraries(void)
{
    if (recording_state() >= RECORDING_UNLOADING)
        return false;
    FETCH_ADD(pins, 1);
    bool is_in_time = __atomic_load_n(&recording_reasons, __ATOMIC_SEQ_CST) < RECORDING_UNLOADING;
    if (!is_in_time)
        recording_unpin_libraries();
    return is_in_time;
}

void recording_unpin_libraries(void)
{
    FETCH_ADD(pins, -1);
}

void recording_begin_unloading(void)
{
    add_reason(RECORDING_UNLOADING, true);
    while (LOAD(pins) > 0)
        sys_sleep_ns(NS_PER_MS / 100);
}

/* The count is already 0 in a child forked by a destructor. */
void recording_end_unloading(void)
{
    unsigned state = recording_state();
    while (state >= RECORDING_UNLOADING &&
           !SWAP_IF(recording_reasons, state, state - RECORDING_UNLOADING))
        state = recording_state();
}

void recording_after_fork(void)
{
    recording_reasons &= RECORDING_OFF;
    pins = 0;
    recorded = when_opened = (struct spending){0};
}
