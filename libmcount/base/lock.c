#include "libmcount/base/lock.h"

#include "libmcount/base/compiler.h"

enum { FUTEX_WAIT_IN_PROCESS = 128, FUTEX_WAKE_IN_PROCESS = 129, AWAITED = 1 };

/* Even, and new in each forked child. */
static uint32_t generation = 2;

static bool is_held(uint32_t state)
{
    return (state & ~(uint32_t)AWAITED) == generation;
}

bool lock_try(struct lock *lock)
{
    uint32_t state = LOAD(lock->held_in);
    return !is_held(state) && SWAP_IF(lock->held_in, state, generation);
}

void lock_enter(struct lock *lock)
{
    if (lock_try(lock))
        return;
    while (is_held(EXCHANGE(lock->held_in, generation | AWAITED)))
        SYS(futex, &lock->held_in, FUTEX_WAIT_IN_PROCESS, generation | AWAITED, NULL);
}

void lock_leave(struct lock *lock)
{
    if (EXCHANGE(lock->held_in, 0) & AWAITED)
        SYS(futex, &lock->held_in, FUTEX_WAKE_IN_PROCESS, 1);
}

void lock_take(struct lock *lock)
{
    signal_mask mask = mask_block_all();
    lock_enter(lock);
    lock->mask_before = mask;
}

void lock_release(struct lock *lock)
{
    signal_mask mask = lock->mask_before;
    lock_leave(lock);
    mask_restore(mask);
}

void lock_forget_all(void)
{
    generation += 2;
}
