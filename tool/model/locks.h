/* The locks that threads waited for, and who held them. */
#ifndef TOOL_MODEL_LOCKS_H
#define TOOL_MODEL_LOCKS_H

#include "tool/model/profile.h"

#define NO_HOLDER UINT32_MAX

struct lock {
    const char *name; /* its symbol; or its address, and the function that waited for it most */
    const char *kind; /* LOCK_MUTEX and so on */
    uint32_t holder;  /* the function that kept others waiting longest; NO_HOLDER if most of the
                         waiting has none */
};

/* Finds all that from the samples that the profile has now, unless that has been done. Filters call
 * it first, since one that keeps a waiter mostly drops the holder. */
void locks_decide(struct profile *profile);

/* The lock of a wait or of a `blocking` sample, or NULL. Call locks_decide() first. */
const struct lock *locks_find(const struct profile *profile, const struct tags *tags);

/* Returns, for free(), the number of the lock that each function waited for longest, plus 1; or 0.
 * Waits in its callees count too. */
uint32_t *locks_by_waiter(const struct profile *profile) __attribute__((returns_nonnull));

#endif
