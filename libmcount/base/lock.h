/* A lock that is held with all signals blocked, so a handler never waits for its own thread. A
 * holder may wait for the kernel, never for the program or for a lock of the C library. Context:
 * anywhere. */
#ifndef LIBMCOUNT_BASE_LOCK_H
#define LIBMCOUNT_BASE_LOCK_H

#include "libmcount/base/mask.h"
#include "libmcount/base/sys.h"

/* Zero is unlocked. */
struct lock {
    uint32_t held_in; /* the generation that holds it, plus 1 if some thread may be waiting */
    signal_mask mask_before;
};

void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

/* The same for a caller that has all signals blocked, which saves two system calls. lock_try never
 * waits: it returns false if another thread holds the lock. */
void lock_enter(struct lock *lock);
bool lock_try(struct lock *lock);
void lock_leave(struct lock *lock);

/* Frees every lock, in a child whose other threads are gone. What they guard may be half changed.
 * Holding them across fork instead could deadlock: fork goes on to wait for malloc's locks, whose
 * owner may be waiting for ours in a signal handler. */
void lock_forget_all(void);

#endif
