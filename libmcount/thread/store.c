#include "libmcount/thread/store.h"

/* Out of memory, each lost call would otherwise cost several system calls. */
enum { REFUSALS_AFTER_FAILURE = 1000 };

bool store_grow(struct store *store)
{
    unsigned refusals = LOAD(store->refusals_left);
    if (refusals > 0) {
        STORE(store->refusals_left, refusals - 1);
        return false;
    }
    lock_take(&store->growing);
    bool grown = arc_table_grow(&store->table);
    lock_release(&store->growing);
    if (!grown)
        STORE(store->refusals_left, REFUSALS_AFTER_FAILURE);
    return grown;
}

struct arc *store_add(struct store *store, uintptr_t caller, uintptr_t callee)
{
    struct arc *arc = arc_table_add(&store->table, caller, callee);
    while (!arc && store_grow(store))
        arc = arc_table_add(&store->table, caller, callee);
    return arc;
}

struct arc *store_intern(struct store *store, uintptr_t caller, uintptr_t callee)
{
    struct arc *arc = arc_table_find(&store->table, caller, callee);
    return arc ? arc : store_add(store, caller, callee);
}
