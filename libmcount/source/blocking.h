/* The time that threads waited for a lock, on the stack of the thread that held it.
 *
 * The watcher notes the locks that it finds threads waiting for. Whenever a thread's stack is
 * known, from a sample or a look, the kernel is asked whether the thread holds one of those locks
 * and how many wait behind it. The stack then gets its own weight once for each waiter. That is an
 * estimate, so each lock also keeps the balance with what its waiters were charged, and each charge
 * takes a part of that. Context: the runtime's own thread, unless a function says otherwise. */
#ifndef LIBMCOUNT_SOURCE_BLOCKING_H
#define LIBMCOUNT_SOURCE_BLOCKING_H

#include "libmcount/base/text.h"
#include "libmcount/source/source.h"
#include "libmcount/thread/futex.h"

/* A lock that a thread waits for. All zeros means none. */
struct awaited {
    struct futex futex;
    uint64_t tag; /* for TAG_LOCK */
};

struct awaited blocking_identify(const struct task_place *place);

/* A thread has waited for `ns` more. */
void blocking_add_waiting(const struct awaited *awaited, uint64_t ns);

/* The same for a change to a wait that no look has made. Context: anywhere. */
void blocking_correct_waiting(uint64_t tag, int64_t ns);

/* Call this before each round of looks. Returns whether any lock has been waited for of late. */
bool blocking_begin_round(uint64_t interval_ns);

/* Goes through the locks that have been waited for of late; `*position` starts at 0.
 * Context: anywhere. */
bool blocking_next_lock(size_t *position, struct awaited *next);

/* No waiters means that the thread does not hold the lock, or that nobody wants it. */
struct holding {
    uint64_t tag;
    unsigned waiters;
};

/* Context: anywhere. */
struct holding blocking_holding(const struct awaited *wanted, int tid);

/* The thread has held the lock for `ns`, on this stack. Context: between stack_names_enter and
 * stack_names_leave. */
void blocking_charge(const struct holding *holding, int tid, const struct stack *stack,
                     uint64_t ns);

/* The labels for a value of TAG_LOCK. A lock has an address, or else a place in shared memory.
 * Context: anywhere. */
uint64_t blocking_address_of(uint64_t tag);
void blocking_add_place(struct text *text, uint64_t tag);
void blocking_add_kind(struct text *text, uint64_t tag);

#endif
