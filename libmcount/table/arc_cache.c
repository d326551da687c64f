#include "libmcount/table/arc_cache.h"

#include "libmcount/base/pages.h"

/* A miss costs several hits, so one in this many is hardly felt. */
enum { HITS_PER_TOLERATED_MISS = 256 };

/* Nonzero in its first byte, whatever the byte order. */
#define GATE_OPEN UINTPTR_MAX

static size_t generation_bytes(unsigned generation)
{
    return arc_cache_size(generation) * sizeof(struct arc);
}

struct arc *arc_cache_intern(struct arc_cache *cache, uintptr_t caller, uintptr_t callee,
                             bool *is_new)
{
    unsigned generations = LOAD(cache->generations);
    if (generations == 0)
        return NULL;
    struct arc *slots = cache->slots[generations - 1];
    size_t first =
        ((caller * HOOK_MULTIPLIER + callee) & arc_cache_mask(generations - 1)) / HOOK_GRANULE;
    if (first == 0 || caller == 0) /* the hit path never looks there; a free slot's caller is 0 */
        return NULL;

    for (size_t way = 0; way < 2 && (first ^ way) != 0; way++) {
        struct arc *arc = &slots[first ^ way];
        uintptr_t owner = LOAD(arc->caller);
        if (owner == caller && LOAD(arc->callee) == callee)
            return arc;
        if (owner == 0 && SWAP_IF(arc->caller, 0, caller)) {
            STORE(arc->callee, callee);
            *is_new = true;
            return arc;
        }
    }
    return NULL;
}

static bool misses_are_frequent(struct arc_cache *cache)
{
    unsigned newest = cache->generations - 1;
    uint64_t total = 0;
    for (size_t i = 1; i < arc_cache_size(newest); i++)
        total += cache->slots[newest][i].count;
    uint64_t hits = total - cache->hits_reviewed;
    cache->hits_reviewed = total;
    return hits / HITS_PER_TOLERATED_MISS < cache->misses;
}

void arc_cache_review(struct arc_cache *cache)
{
    unsigned next = cache->generations;
    bool wanted = next == 0 || (next < ARC_CACHE_GENERATIONS && misses_are_frequent(cache));
    cache->misses = 0;
    if (!wanted || !(cache->slots[next] = pages_get(generation_bytes(next))))
        return;
    arc_cache_set_open(cache, false); /* sends every view of the old generation for the new one */
    cache->hits_reviewed = 0;
    STORE(cache->generations, next + 1);
}

bool arc_cache_is_open(const struct arc_cache *cache)
{
    unsigned generations = LOAD(cache->generations);
    return generations > 0 && LOAD(cache->slots[generations - 1][0].caller);
}

void arc_cache_set_open(struct arc_cache *cache, bool open)
{
    unsigned generations = LOAD(cache->generations);
    if (generations > 0)
        STORE(cache->slots[generations - 1][0].caller, open ? GATE_OPEN : 0);
}

void arc_cache_visit(const struct arc_cache *cache, const struct arc_visitor *visitor)
{
    for (unsigned i = 0; i < LOAD(cache->generations); i++) {
        arcs_visit(cache->slots[i], arc_cache_size(i), visitor);
        if (visitor->drains)
            pages_drop(cache->slots[i], generation_bytes(i));
    }
}

void arc_cache_clear(struct arc_cache *cache)
{
    for (unsigned i = 0; i < cache->generations; i++)
        pages_clear(cache->slots[i], generation_bytes(i));
    cache->misses = 0;
    cache->hits_reviewed = 0;
}
