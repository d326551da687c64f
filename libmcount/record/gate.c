#include "libmcount/record/gate.h"

unsigned gate_reasons;
static THREAD_LOCAL flag abandoned_here;
static unsigned pins;

/* A closer sets its reason and then closes; an opener opens and then looks for reasons. With a
 * fence in each, one of them sees the other. */

static void close_every_cache(void)
{
    static struct lock closing;
    lock_take(&closing);
    FULL_FENCE();
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        arc_cache_close(&thread->cache);
    FULL_FENCE();
    lock_release(&closing);
}

void gate_open(struct thread *thread, struct arc *arc)
{
    arc_cache_open(&thread->cache, arc);
    if (__atomic_load_n(&gate_reasons, __ATOMIC_SEQ_CST) != 0)
        arc_close(arc);
}

void gate_abandon(void)
{
    __atomic_fetch_or(&gate_reasons, GATE_STOPPED, __ATOMIC_SEQ_CST);
    abandoned_here = true;
}

bool gate_take_abandoned(void)
{
    return abandoned_here && EXCHANGE(abandoned_here, false);
}

void gate_close(unsigned reason)
{
    __atomic_fetch_or(&gate_reasons, reason, __ATOMIC_SEQ_CST);
    close_every_cache();
}

void gate_lift(unsigned reason)
{
    __atomic_fetch_and(&gate_reasons, ~reason, __ATOMIC_SEQ_CST);
}

bool gate_pin_libraries(void)
{
    if (gate_state() >= GATE_UNLOADING)
        return false;
    FETCH_ADD(pins, 1);
    bool is_in_time = __atomic_load_n(&gate_reasons, __ATOMIC_SEQ_CST) < GATE_UNLOADING;
    if (!is_in_time)
        gate_unpin_libraries();
    return is_in_time;
}

void gate_unpin_libraries(void)
{
    FETCH_ADD(pins, -1);
}

void gate_begin_unloading(void)
{
    FETCH_ADD(gate_reasons, GATE_UNLOADING);
    close_every_cache();
    while (LOAD(pins) > 0)
        sys_sleep_ns(NS_PER_MS / 100);
}

/* The count is already 0 in a child forked by a destructor. */
void gate_end_unloading(void)
{
    unsigned state = gate_state();
    while (state >= GATE_UNLOADING && !SWAP_IF(gate_reasons, state, state - GATE_UNLOADING))
        state = gate_state();
}

void gate_forget_unloading(void)
{
    gate_reasons &= GATE_OFF;
    pins = 0;
}
