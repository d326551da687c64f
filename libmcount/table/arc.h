/* A count of calls from one address to another. One thread counts, and any other may read. */
#ifndef LIBMCOUNT_TABLE_ARC_H
#define LIBMCOUNT_TABLE_ARC_H

#include "libmcount/abi/hook.h"
#include "libmcount/base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct arc {
    uintptr_t caller;
    /* The callee, perhaps closed. Written last: 0 means that the arc is not there yet. */
    _Alignas(8) uint64_t key;
    _Alignas(8) uint64_t count;
    /* How much of the count has been collected, and the bits below. The count itself is never
     * reset, because its thread adds to it without a lock. */
    _Alignas(8) uint64_t taken;
};

/* Set while the file at that end of the arc is known; entry/libraries.h says why. */
#define ARC_CALLER_KNOWN (UINT64_C(1) << 62)
#define ARC_CALLEE_KNOWN (UINT64_C(1) << 63)
#define ARC_BOTH_KNOWN (ARC_CALLER_KNOWN | ARC_CALLEE_KNOWN)

/* Set once it is known that the arc's calls cannot be counted where they are made. */
#define ARC_NEEDS_ENTRY (UINT64_C(1) << 61)

static inline uint64_t arc_untaken(const struct arc *arc)
{
    return (LOAD(arc->count) - LOAD(arc->taken)) & (ARC_NEEDS_ENTRY - 1);
}

_Static_assert(offsetof(struct arc, caller) == HOOK_ARC_CALLER &&
                   offsetof(struct arc, key) == HOOK_ARC_CALLEE &&
                   offsetof(struct arc, count) == HOOK_ARC_COUNT &&
                   sizeof(struct arc) / 2 == HOOK_GRANULE,
               "the hit path in users' binaries knows this layout");

/* A closed key is no address, so the hit path cannot match it. */
static inline uint64_t arc_closed_key(uintptr_t callee)
{
    return sizeof callee == 8 ? callee | UINT64_C(1) << 63 : (uint64_t)callee << 32;
}

static inline uintptr_t arc_callee(const struct arc *arc)
{
    uint64_t key = LOAD(arc->key);
    return (uintptr_t)(sizeof(uintptr_t) == 8 ? key & (UINT64_MAX >> 1) : key | key >> 32);
}

/* Any thread may do this: only the key's form changes. */
static inline void arc_close(struct arc *arc)
{
    uintptr_t callee = arc_callee(arc);
    if (callee)
        STORE(arc->key, arc_closed_key(callee));
}

/* Something to do with every arc of a table. */
struct arc_visitor {
    void (*visit)(struct arc *arc, void *context);
    void *context;
    /* Gives the table's memory back behind the visitor, for as long as this stays set. What is
     * counted afterwards may be lost: it is for the end of the process. */
    bool drains;
};

static inline void arcs_visit(struct arc *arcs, size_t length, const struct arc_visitor *visitor)
{
    for (size_t i = 0; i < length; i++)
        if (LOAD(arcs[i].key))
            visitor->visit(&arcs[i], visitor->context);
}

#endif
