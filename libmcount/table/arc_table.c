#include "libmcount/table/arc_table.h"

#include "libmcount/base/pages.h"

enum {
    FIRST_BLOCK_BYTES = 4096,
    LARGEST_BLOCK_BYTES = 2 << 20,
    FIRST_INDEX_SLOTS = 256,
    NEIGHBOURHOOD_BYTES = 512,
    REFUSALS_AFTER_FAILURE = 1000
};

struct arc_block {
    struct arc_block *older;
    size_t capacity;
    size_t reserved; /* may pass the capacity */
    _Alignas(sizeof(struct arc)) struct arc arcs[];
};

/* Open addressing, at most half full. An index that has been replaced reads as zeros. */
struct arc_index {
    size_t mask;
    size_t reserved;
    struct arc *slots[];
};

/* The slots to try: `place`, then each `stride` further, which is odd and so reaches them all. */
struct probe {
    size_t place, stride;
};

/* Every bit of both addresses is mixed, so no alignment makes long runs; but for the callee's
 * lowest, so that one site's neighbouring targets share cache lines. */
static struct probe probe_for(uintptr_t caller, uintptr_t callee)
{
    uint64_t mixed = caller * UINT64_C(0x9e3779b97f4a7c15) + callee / NEIGHBOURHOOD_BYTES;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd1b54a32d192ed03);
    return (struct probe){(size_t)(mixed >> 32) + callee % NEIGHBOURHOOD_BYTES / HOOK_GRANULE,
                          (size_t)(mixed >> 12) | 1};
}

static size_t index_bytes(size_t slots)
{
    return sizeof(struct arc_index) + slots * sizeof(struct arc *);
}

static size_t block_bytes(const struct arc_block *block)
{
    return sizeof *block + block->capacity * sizeof(struct arc);
}

static bool index_has_room(const struct arc_index *index)
{
    return index && LOAD(index->reserved) < index->mask / 2;
}

static bool block_has_room(const struct arc_block *block)
{
    return block && LOAD(block->reserved) < block->capacity;
}

struct arc *arc_table_find(const struct arc_table *table, uintptr_t caller, uintptr_t callee)
{
    const struct arc_index *index = LOAD(table->index);
    if (!index)
        return NULL;
    size_t mask = index->mask;
    struct probe probe = probe_for(caller, callee);
    for (size_t step = 0; step <= mask; step++, probe.place += probe.stride) {
        struct arc *arc = LOAD(index->slots[probe.place & mask]);
        if (!arc || (arc->caller == caller && arc_callee(arc) == callee))
            return arc;
    }
    return NULL;
}

/* An interruption may take the slot that was just found empty. One of the two arcs then drops out
 * of the index, keeps its count, and is added again by its next call. */
static void index_insert(struct arc_index *index, struct arc *arc)
{
    size_t mask = index->mask;
    struct probe probe = probe_for(arc->caller, arc_callee(arc));
    for (size_t step = 0; step <= mask; step++, probe.place += probe.stride) {
        if (!LOAD(index->slots[probe.place & mask])) {
            STORE(index->slots[probe.place & mask], arc);
            return;
        }
    }
}

static struct arc *add_if_there_is_room(struct arc_table *table, uintptr_t caller, uintptr_t callee)
{
    struct arc_block *block = LOAD(table->newest);
    struct arc_index *index = LOAD(table->index);
    if (!block_has_room(block) || !index_has_room(index))
        return NULL;
    size_t place = FETCH_ADD(block->reserved, 1);
    if (place >= block->capacity)
        return NULL;
    FETCH_ADD(index->reserved, 1);

    struct arc *arc = &block->arcs[place];
    arc->caller = caller;
    STORE(arc->key, callee);
    index_insert(index, arc);
    return arc;
}

/* If a signal handler has done the same meanwhile, this and replace_index keep its result. */
static bool add_block(struct arc_table *table, struct arc_block *newest)
{
    size_t bytes = newest ? 2 * block_bytes(newest) : 0;
    bytes = bytes < FIRST_BLOCK_BYTES ? FIRST_BLOCK_BYTES : bytes;
    bytes = bytes > LARGEST_BLOCK_BYTES ? LARGEST_BLOCK_BYTES : bytes;
    struct arc_block *block = pages_get_for_arcs(bytes);
    if (!block)
        return false;
    if (bytes == LARGEST_BLOCK_BYTES) /* in huge pages, lookups spend less on page tables */
        pages_prepare(block, bytes);
    block->older = newest;
    block->capacity = (bytes - sizeof *block) / sizeof(struct arc);
    if (!SWAP_IF(table->newest, newest, block))
        pages_put(block, bytes);
    return true;
}

static bool replace_index(struct arc_table *table, struct arc_index *old)
{
    size_t old_slots = old ? old->mask + 1 : 0;
    size_t slots = old_slots < FIRST_INDEX_SLOTS ? FIRST_INDEX_SLOTS : 2 * old_slots;
    struct arc_index *index = pages_get_for_arcs(index_bytes(slots));
    if (!index)
        return false;
    pages_prepare(index, index_bytes(slots));
    index->mask = slots - 1;
    for (size_t i = 0; i < old_slots; i++) {
        struct arc *arc = LOAD(old->slots[i]);
        if (arc) {
            index_insert(index, arc);
            index->reserved++;
        }
    }
    if (!SWAP_IF(table->index, old, index))
        pages_put(index, index_bytes(slots));
    else if (old)
        pages_drop(old, index_bytes(old_slots));
    return true;
}

bool arc_table_make_room(struct arc_table *table)
{
    /* Out of memory, each lost call would otherwise cost a system call. */
    unsigned refusals = LOAD(table->refusals_left);
    struct arc_index *index = LOAD(table->index);
    struct arc_block *block = LOAD(table->newest);
    if (refusals == 0 && (index_has_room(index) || replace_index(table, index)) &&
        (block_has_room(block) || add_block(table, block)))
        return true;
    STORE(table->refusals_left, refusals > 0 ? refusals - 1 : REFUSALS_AFTER_FAILURE);
    return false;
}

struct arc *arc_table_add(struct arc_table *table, uintptr_t caller, uintptr_t callee)
{
    struct arc *arc = NULL;
    while (!(arc = add_if_there_is_room(table, caller, callee)) && arc_table_make_room(table))
        continue;
    return arc;
}

void arc_table_visit(const struct arc_table *table, const struct arc_visitor *visitor)
{
    struct arc_index *index = LOAD(table->index);
    if (visitor->drains && index)
        pages_drop(index, index_bytes(index->mask + 1));
    for (struct arc_block *block = LOAD(table->newest); block; block = block->older) {
        size_t reserved = LOAD(block->reserved);
        arcs_visit(block->arcs, reserved < block->capacity ? reserved : block->capacity, visitor);
        if (visitor->drains) {
            struct arc_block *older = block->older;
            pages_drop(block, block_bytes(block));
            block->older = older;
        }
    }
}
