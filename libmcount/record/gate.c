#include "libmcount/record/gate.h"

unsigned gate_reasons;

/* A closer sets its reason and then closes; an opener opens and then looks for reasons. With a
 * fence in each, one of them sees the other. */

static void close_every_cache(void)
{
    FULL_FENCE();
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        arc_cache_set_open(&thread->cache, false);
    FULL_FENCE();
}

void gate_open(struct thread *thread)
{
    arc_cache_set_open(&thread->cache, true);
    FULL_FENCE();
    if (gate_state() != 0)
        arc_cache_set_open(&thread->cache, false);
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

void gate_begin_unloading(void)
{
    FETCH_ADD(gate_reasons, GATE_UNLOADING);
    close_every_cache();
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
}
