#include "libmcount/table/arc_cache.h"

#include "libmcount/base/pages.h"

/* A miss costs several hits, so one in this many is hardly felt. */
enum { HITS_PER_TOLERATED_MISS = 256 };

static size_t generation_bytes(unsigned generation)
{
    return arc_cache_size(generation) * sizeof(struct arc);
}

struct arc *arc_cache_intern(struct arc_cache *cache, uintptr_t caller, uintptr_t callee)
{
    unsigned generations = LOAD(cache->generations);
    if (generations == 0)
        return NULL;
    struct arc *slots = cache->generation[generations - 1].slots;
    size_t first =
        ((caller * HOOK_MULTIPLIER + callee) & arc_cache_mask(generations - 1)) / HOOK_GRANULE;
    if (first == 0 || caller == 0) /* the hit path never looks there; a free slot's caller is 0 */
        return NULL;

    for (size_t way = 0; way < 2; way++) {
        struct arc *arc = &slots[first ^ way];
        uintptr_t owner = LOAD(arc->caller);
        if (owner == caller && arc_callee(arc) == callee)
            return arc;
        if (owner == 0 && SWAP_IF(arc->caller, 0, caller)) {
            STORE(arc->key, arc_closed_key(callee));
            cache->claims++;
            return arc;
        }
    }
    return NULL;
}

/* Some arcs collide at every size, such as one site's calls of functions shorter than a granule. */
static bool is_nearly_empty(const struct arc_cache *cache)
{
    return arc_cache_size(cache->generations - 1) > 1024 + 32 * cache->claims;
}

static bool misses_are_frequent(struct arc_cache *cache)
{
    unsigned newest = cache->generations - 1;
    uint64_t total = 0;
    for (size_t i = 0; i < arc_cache_size(newest); i++)
        total += cache->generation[newest].slots[i].count;
    uint64_t hits = total - cache->hits_reviewed;
    cache->hits_reviewed = total;
    return hits / HITS_PER_TOLERATED_MISS < cache->misses;
}

void arc_cache_review(struct arc_cache *cache)
{
    unsigned next = LOAD(cache->generations);
    if (next == ARC_CACHE_GENERATIONS)
        return;
    bool is_crowded = next == 0 || cache->claims >= arc_cache_size(next - 1) / 4;
    bool is_wanted = is_crowded || (!is_nearly_empty(cache) && misses_are_frequent(cache));
    cache->misses = 0;
    if (!is_wanted)
        return;
    cache->claims = 0;
    struct arc *slots = pages_get_wiped(generation_bytes(next));
    if (!slots)
        return;
    if (is_crowded)
        pages_prepare(slots, generation_bytes(next));
    if (!SWAP_IF(cache->generation[next].slots, NULL, slots)) /* an interruption came first */
        pages_put(slots, generation_bytes(next));
    cache->hits_reviewed = 0;
    SWAP_IF(cache->generations, next, next + 1);
}

/* The mask must never be too large for the slots, whatever an interruption does. So both only move
 * on to a newer generation, and the slots go first. */
void arc_cache_show(const struct arc_cache *cache, struct hook_view *view)
{
    struct hook_view old = {LOAD(view->slots), LOAD(view->mask)};
    unsigned generations = LOAD(cache->generations);
    if (generations == 0 || old.mask == arc_cache_mask(generations - 1))
        return;
    if (SWAP_IF(view->slots, old.slots, cache->generation[generations - 1].slots))
        SWAP_IF(view->mask, old.mask, arc_cache_mask(generations - 1));
}

static void mark(uint32_t *word, uint32_t bit)
{
    if (!(__atomic_load_n(word, __ATOMIC_SEQ_CST) & bit))
        __atomic_fetch_or(word, bit, __ATOMIC_SEQ_CST);
}

/* The group is marked before, as a signal handler may never return here; and after, as another
 * thread may have cleared the mark and passed over the arc while it was still closed. */
void arc_cache_open(struct arc_cache *cache, struct arc *arc)
{
    for (unsigned i = LOAD(cache->generations); i-- > 0;) {
        size_t slot = ((uintptr_t)arc - (uintptr_t)cache->generation[i].slots) / sizeof *arc;
        if (slot >= arc_cache_size(i))
            continue;
        size_t group = slot / ARC_CACHE_GROUP_SLOTS;
        uint32_t *word = &cache->generation[i].open_groups[group / 32];
        mark(word, 1U << group % 32);
        (void)EXCHANGE(arc->key, arc_callee(arc));
        mark(word, 1U << group % 32);
        return;
    }
}

static void close_group(struct arc *slots)
{
    for (size_t i = 0; i < ARC_CACHE_GROUP_SLOTS; i++)
        arc_close(&slots[i]);
}

void arc_cache_close(struct arc_cache *cache)
{
    for (unsigned i = 0; i < LOAD(cache->generations); i++) {
        struct arc_generation *generation = &cache->generation[i];
        for (size_t first = 0; first < arc_cache_size(i) / ARC_CACHE_GROUP_SLOTS; first += 32) {
            uint32_t *word = &generation->open_groups[first / 32];
            uint32_t groups = LOAD(*word) ? EXCHANGE(*word, 0) : 0;
            for (size_t group = first; groups != 0; groups >>= 1, group++)
                if (groups & 1)
                    close_group(&generation->slots[group * ARC_CACHE_GROUP_SLOTS]);
        }
    }
}

void arc_cache_visit(const struct arc_cache *cache, const struct arc_visitor *visitor)
{
    for (unsigned i = 0; i < LOAD(cache->generations); i++) {
        arcs_visit(cache->generation[i].slots, arc_cache_size(i), visitor);
        if (visitor->drains)
            pages_drop(cache->generation[i].slots, generation_bytes(i));
    }
}

void arc_cache_clear(struct arc_cache *cache)
{
    for (unsigned i = 0; i < cache->generations; i++) {
        pages_clear(cache->generation[i].slots, generation_bytes(i));
        cache->generation[i].reviewed = NULL;
    }
    cache->claims = cache->misses = 0;
    cache->hits_reviewed = 0;
}
