/* The arcs that the hit path counts in: an array where each arc has two possible slots, as
 * abi/hook.h lays down. It stands in front of an arc_table, which takes the arcs that do not fit.
 *
 * A slot keeps its first arc for good, since an interrupted hook may be about to count in it. So a
 * cache that is crowded, or misses too often, is not rearranged: a larger, empty generation follows
 * it, and the arcs that are busy by then come first. The old ones keep their counts.
 *
 * The hit path finds only open arcs. Any thread may close them all, which is how a pause reaches
 * code that tests nothing; the owner opens each again at its next call. */
#ifndef LIBMCOUNT_TABLE_ARC_CACHE_H
#define LIBMCOUNT_TABLE_ARC_CACHE_H

#include "libmcount/table/arc.h"

enum {
    /* From 256 slots, four times more each: up to 8 MiB, or 2 MiB where addresses are scarce. */
    ARC_CACHE_GENERATIONS = sizeof(void *) == 8 ? 6 : 5,
    ARC_CACHE_GROUP_SLOTS = 64,
    ARC_CACHE_MOST_GROUPS = (256 << 2 * (ARC_CACHE_GENERATIONS - 1)) / ARC_CACHE_GROUP_SLOTS,
};

struct arc_generation {
    struct arc *slots;
    /* For code/review.c: how much of each slot's count it has used, and how long ago. */
    uint32_t *reviewed;
    unsigned signals;
    /* A bit for each group of slots that may hold an open arc, so that closing costs what was
     * opened, not what could be. */
    uint32_t open_groups[ARC_CACHE_MOST_GROUPS / 32];
};

/* Zero is a cache with no slots. Only its owner may change it, but for closing. */
struct arc_cache {
    unsigned generations;
    size_t claims;          /* of slots in the newest generation */
    size_t misses;          /* since the last review */
    uint64_t hits_reviewed; /* the newest generation's total at that time */
    struct arc_generation generation[ARC_CACHE_GENERATIONS];
};

static inline size_t arc_cache_size(unsigned generation)
{
    return (size_t)256 << (2 * generation);
}

static inline uintptr_t arc_cache_mask(unsigned generation)
{
    return (arc_cache_size(generation) - 1) * HOOK_GRANULE;
}

/* Returns the arc's slot, or NULL if others have both of its places. A new arc is closed.
 * Context: hook; may be interrupted by any of these functions. So may the next five. */
struct arc *arc_cache_intern(struct arc_cache *cache, uintptr_t caller, uintptr_t callee);

/* Lets the hit path find an arc of this cache. It is a full fence. */
void arc_cache_open(struct arc_cache *cache, struct arc *arc);

/* Counts a repeated call that had no slot. */
static inline void arc_cache_add_miss(struct arc_cache *cache)
{
    cache->misses++;
}

static inline bool arc_cache_needs_review(const struct arc_cache *cache)
{
    unsigned next = cache->generations;
    size_t size = arc_cache_size(next) / 4;
    return next < ARC_CACHE_GENERATIONS &&
           (next == 0 || cache->misses >= size || cache->claims >= size / 4);
}

/* Adds a generation if there is none, a quarter of the slots are taken, or misses have been
 * frequent and more room may help. Without memory the cache stays as it is. */
void arc_cache_review(struct arc_cache *cache);

/* Points a view at the newest generation. */
void arc_cache_show(const struct arc_cache *cache, struct hook_view *view);

/* Closes every arc. Context: any thread, one at a time; nothing may interrupt it. */
void arc_cache_close(struct arc_cache *cache);

/* Context: any thread, at any time. */
void arc_cache_visit(const struct arc_cache *cache, const struct arc_visitor *visitor);

/* Forgets every arc. The slots stay where they are. */
void arc_cache_clear(struct arc_cache *cache);

#endif
