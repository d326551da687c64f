/* The program's locks, as seen from the futex calls of the threads that wait for them. A lock may
 * be freed at any moment, so only the kernel touches its memory. */
#ifndef LIBMCOUNT_THREAD_FUTEX_H
#define LIBMCOUNT_THREAD_FUTEX_H

#include "libmcount/thread/task.h"

/* Where a lock has the id of the thread that holds it. */
enum futex_layout {
    FUTEX_NO_HOLDER,  /* nowhere that we know, as with a semaphore or a condition */
    FUTEX_BARE_MUTEX, /* nowhere that we know, but it is waited for as a mutex is */
    FUTEX_MUTEX,      /* in a field of its own */
    FUTEX_ROBUST,     /* in the word that the waiters name */
    FUTEX_INHERITING, /* in that word, and the kernel manages the lock */
    FUTEX_RWLOCK,     /* in a field, which is 0 while readers hold it */
};

struct futex {
    uintptr_t address; /* of the lock; 0 if there is none */
    uint32_t layout;
    uint32_t value;  /* that its waiters expect */
    bool is_private; /* they told the kernel that it is not shared between processes */
};

static inline bool futex_has_holder(const struct futex *futex)
{
    return futex->layout >= FUTEX_MUTEX;
}

/* Sets the lock that a thread in this place waits for. Context: the runtime's own thread. */
void futex_find_awaited(const struct task_place *place, struct futex *futex);

/* The id of the thread that holds it, or 0. Context: the runtime's own thread. */
int futex_holder(const struct futex *futex);

/* How many threads of any process are waiting for it now, if thread `tid` holds it; or else 0. The
 * kernel does not count those of FUTEX_INHERITING, so that gives 1 for any number.
 * Context: anywhere. */
unsigned futex_waiters_behind(const struct futex *futex, int tid);

#endif
