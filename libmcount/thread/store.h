/* An arc table that grows by itself, with signals blocked. Context: anywhere. */
#ifndef LIBMCOUNT_THREAD_STORE_H
#define LIBMCOUNT_THREAD_STORE_H

#include "libmcount/base/lock.h"
#include "libmcount/table/arc_table.h"

/* Zero is an empty store. */
struct store {
    struct arc_table table;
    struct lock growing;
    unsigned refusals_left; /* before memory is asked for again */
};

/* Makes room for an arc; false when memory is exhausted. */
bool store_grow(struct store *store);

/* Both return NULL when memory is exhausted. */
struct arc *store_add(struct store *store, uintptr_t caller, uintptr_t callee);
struct arc *store_intern(struct store *store, uintptr_t caller, uintptr_t callee);

#endif
