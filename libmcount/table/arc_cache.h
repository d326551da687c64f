/* The arcs that the hit path counts in: an array where each arc has two possible slots, as
 * arch/abi.h lays down. It stands in front of an arc_table, which takes the arcs that do not fit.
 *
 * A slot keeps its first arc for good, since an interrupted hook may be about to count in it. So a
 * cache that misses too often is not rearranged: a larger, empty generation follows it, and the
 * arcs that are busy by then come first. The old ones keep their counts. */
#ifndef LIBMCOUNT_TABLE_ARC_CACHE_H
#define LIBMCOUNT_TABLE_ARC_CACHE_H

#include "libmcount/table/arc.h"

#include <stdbool.h>

/* From 256 slots, four times more each: up to 8 MiB, or 2 MiB where addresses are scarce. */
enum { ARC_CACHE_GENERATIONS = sizeof(void *) == 8 ? 6 : 5 };

/* Zero is a cache with no slots. Only its owner may change it, but for the gate. */
struct arc_cache {
    struct arc *slots[ARC_CACHE_GENERATIONS]; /* slot 0 of each holds its gate, not an arc */
    unsigned generations;
    size_t misses;          /* since the last review */
    uint64_t hits_reviewed; /* the newest generation's total at that time */
};

static inline size_t arc_cache_size(unsigned generation)
{
    return (size_t)256 << (2 * generation);
}

static inline uintptr_t arc_cache_mask(unsigned generation)
{
    return (arc_cache_size(generation) - 1) * HOOK_GRANULE;
}

/* Returns the arc's slot, or NULL if others have both of its places. Sets `*is_new` if it took the
 * slot just now. Context: hook; may be interrupted by any of these functions. */
struct arc *arc_cache_intern(struct arc_cache *cache, uintptr_t caller, uintptr_t callee,
                             bool *is_new);

/* Notes a repeated call that had no slot; true if it is time for a review. Context: the same. */
static inline bool arc_cache_note_miss(struct arc_cache *cache)
{
    unsigned next = cache->generations;
    return next < ARC_CACHE_GENERATIONS && ++cache->misses >= arc_cache_size(next) / 4;
}

/* Adds a generation, with its gate closed, if there is none or misses have been frequent. Without
 * memory the cache stays as it is. Context: hook; nothing may interrupt it. */
void arc_cache_review(struct arc_cache *cache);

/* The hit path counts only while the gate is open. Any thread may close it. Only the owner
 * opens it, and nothing may interrupt that. */
bool arc_cache_is_open(const struct arc_cache *cache);
void arc_cache_set_open(struct arc_cache *cache, bool open);

/* Context: any thread, at any time. */
void arc_cache_visit(const struct arc_cache *cache, const struct arc_visitor *visitor);

/* Forgets every arc and closes the gate. The slots stay where they are. */
void arc_cache_clear(struct arc_cache *cache);

#endif
