#include "libmcount/base/lock.h"

#include "libmcount/base/compiler.h"

enum { FUTEX_WAIT_IN_PROCESS = 128, FUTEX_WAKE_IN_PROCESS = 129 };

/* One more than the forks that led to this process. */
static uint32_t generation = 1;

void lock_take(struct lock *lock)
{
    signal_mask mask = mask_block_all();
    while (EXCHANGE(lock->held_in, generation) == generation)
        SYS(futex, &lock->held_in, FUTEX_WAIT_IN_PROCESS, generation, NULL);
    lock->mask_before = mask;
}

void lock_release(struct lock *lock)
{
    signal_mask mask = lock->mask_before;
    STORE(lock->held_in, 0);
    SYS(futex, &lock->held_in, FUTEX_WAKE_IN_PROCESS, 1);
    mask_restore(mask);
}

void lock_forget_all(void)
{
    generation++;
}
