#include "libmcount/table/stack_table.h"

#include "libmcount/base/compiler.h"

#include <stdbool.h>

/* Slot 0 holds the discarded, so 0 can also mean "none" in the index and the free list. */
enum { DISCARDED = 0, MEDIAN_SAMPLES = 63 };

/* The index follows, then the slots, then the copy. */
struct stack_table {
    uint32_t capacity;
    uint32_t last_used, first_free;
    uint32_t marks;
    size_t index_mask, stride;
    uint32_t *index;
    char *slots, *copy, *copy_end;
};

static size_t entry_bytes(uint32_t depth)
{
    size_t bytes = offsetof(struct stack_entry, frames) + depth * sizeof(frame_id);
    return bytes + -bytes % sizeof(uint64_t);
}

static size_t head_bytes(uint32_t capacity)
{
    size_t bytes = sizeof(struct stack_table) + hash_slots_for(capacity) * sizeof(uint32_t);
    return bytes + -bytes % sizeof(uint64_t);
}

size_t stack_table_bytes(uint32_t capacity, uint32_t depth)
{
    uint64_t bytes = head_bytes(capacity) + 2 * ((uint64_t)capacity + 1) * entry_bytes(depth);
    return bytes <= PTRDIFF_MAX ? (size_t)bytes : 0;
}

/* Applies stack_table_mark lazily. Every access comes through here, so the level of an entry that
 * is behind has not changed since the mark. */
static struct stack_entry *entry_at(const struct stack_table *table, uint32_t slot)
{
    struct stack_entry *entry = (struct stack_entry *)(table->slots + slot * table->stride);
    if (entry->marks != table->marks) {
        entry->marks = table->marks;
        entry->weights.of[WEIGHT_MARKED] = entry->weights.of[WEIGHT_LEVEL];
    }
    return entry;
}

struct stack_table *stack_table_in(void *memory, uint32_t capacity, uint32_t depth)
{
    struct stack_table *table = memory;
    table->capacity = capacity;
    table->index_mask = hash_slots_for(capacity) - 1;
    table->stride = entry_bytes(depth);
    table->index = (uint32_t *)(table + 1);
    table->slots = (char *)memory + head_bytes(capacity);
    table->copy = table->copy_end = table->slots + (capacity + 1) * table->stride;
    entry_at(table, DISCARDED)->depth = 1;
    entry_at(table, DISCARDED)->frames[0] = FRAME_DISCARDED;
    return table;
}

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static void add_weights(struct weights *sum, const struct weights *weights)
{
    for (size_t i = 0; i < COUNT_OF(sum->of); i++)
        sum->of[i] = saturating_sum(sum->of[i], weights->of[i]);
}

static uint64_t weight_of(const struct stack_entry *entry)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(entry->weights.of); i++)
        sum = saturating_sum(sum, entry->weights.of[i]);
    return sum;
}

static bool entry_is(const struct stack_entry *entry, const struct stack *stack, uint32_t hash)
{
    if (entry->hash != hash || entry->thread != stack->thread || entry->depth != stack->depth)
        return false;
    for (size_t key = 0; key < TAG_KEYS; key++)
        if (entry->tags.of[key] != stack->tags.of[key])
            return false;
    for (uint32_t i = 0; i < stack->depth; i++)
        if (entry->frames[i] != stack->frames[i])
            return false;
    return true;
}

/* The place in the index that has the stack, or should get it. */
static uint32_t *place_of(const struct stack_table *table, const struct stack *stack, uint32_t hash)
{
    size_t at = hash & table->index_mask;
    while (table->index[at] && !entry_is(entry_at(table, table->index[at]), stack, hash))
        at = (at + 1) & table->index_mask;
    return &table->index[at];
}

/* The lower median of some entries spread evenly over a full table. */
static uint64_t approximate_median(const struct stack_table *table)
{
    uint64_t sorted[MEDIAN_SAMPLES];
    uint32_t count = table->capacity < MEDIAN_SAMPLES ? table->capacity : MEDIAN_SAMPLES;
    sorted[0] = weight_of(entry_at(table, 1));
    for (uint32_t i = 1; i < count; i++) {
        uint64_t weight = weight_of(entry_at(table, 1 + i * table->capacity / count));
        uint32_t place = i;
        for (; place > 0 && weight < sorted[place - 1]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = weight;
    }
    return sorted[count > 0 ? (count - 1) / 2 : 0];
}

static void evict(struct stack_table *table, struct stack_entry *entry)
{
    add_weights(&entry_at(table, DISCARDED)->weights, &entry->weights);
    entry->weights = (struct weights){0};
    entry->handle.generation++;
    entry->depth = 0;
    entry->hash = table->first_free;
    table->first_free = entry->handle.slot;
}

/* Those that weigh the same as the median go only as far as is needed to make up a half. */
static void evict_lighter_half(struct stack_table *table)
{
    uint64_t median = approximate_median(table);
    int64_t ties_to_evict = (table->capacity + 1) / 2;
    for (uint32_t slot = 1; slot <= table->capacity; slot++)
        ties_to_evict -= weight_of(entry_at(table, slot)) < median;
    for (size_t at = 0; at <= table->index_mask; at++)
        table->index[at] = 0;

    for (uint32_t slot = 1; slot <= table->capacity; slot++) {
        struct stack_entry *entry = entry_at(table, slot);
        struct stack stack = stack_of_entry(entry);
        if (weight_of(entry) < median || (weight_of(entry) == median && ties_to_evict-- > 0))
            evict(table, entry);
        else
            *place_of(table, &stack, entry->hash) = slot;
    }
}

static uint32_t insert(struct stack_table *table, const struct stack *stack, uint32_t hash)
{
    if (!table->first_free && table->last_used == table->capacity)
        evict_lighter_half(table);
    uint32_t slot = table->first_free ? table->first_free : ++table->last_used;
    struct stack_entry *entry = entry_at(table, slot);
    table->first_free = entry->hash;
    *place_of(table, stack, hash) = slot;
    entry->handle.slot = slot;
    entry->hash = hash;
    entry->thread = stack->thread;
    entry->tags = stack->tags;
    entry->depth = stack->depth;
    for (uint32_t i = 0; i < stack->depth; i++)
        entry->frames[i] = stack->frames[i];
    return slot;
}

struct stack_handle stack_table_add(struct stack_table *table, const struct stack *stack,
                                    const struct weights *weights)
{
    uint32_t hash = (uint32_t)stack_hash(stack);
    uint32_t slot = *place_of(table, stack, hash);
    struct stack_entry *entry = entry_at(table, slot ? slot : insert(table, stack, hash));
    add_weights(&entry->weights, weights);
    return entry->handle;
}

static struct weights *weights_at(struct stack_table *table, struct stack_handle handle)
{
    bool is_evicted = entry_at(table, handle.slot)->handle.generation != handle.generation;
    return &entry_at(table, is_evicted ? DISCARDED : handle.slot)->weights;
}

void stack_table_raise(struct stack_table *table, struct stack_handle handle,
                       const struct weights *weights)
{
    add_weights(weights_at(table, handle), weights);
}

void stack_table_lower(struct stack_table *table, struct stack_handle handle,
                       const struct weights *weights)
{
    struct weights *sum = weights_at(table, handle);
    for (size_t i = 0; i < COUNT_OF(sum->of); i++)
        sum->of[i] -= weights->of[i] < sum->of[i] ? weights->of[i] : sum->of[i];
}

void stack_table_mark(struct stack_table *table)
{
    table->marks++;
}

void stack_table_clear(struct stack_table *table, size_t first)
{
    for (uint32_t slot = 0; slot <= table->last_used; slot++)
        for (size_t i = first; i < WEIGHTS; i++)
            entry_at(table, slot)->weights.of[i] = 0;
}

void stack_table_copy(struct stack_table *table)
{
    table->copy_end = table->copy;
    for (uint32_t slot = 0; slot <= table->last_used; slot++) {
        const struct stack_entry *entry = entry_at(table, slot);
        if (weight_of(entry) == 0)
            continue;
        __builtin_memcpy(table->copy_end, entry, entry_bytes(entry->depth));
        table->copy_end += entry_bytes(entry->depth);
    }
}

const struct stack_entry *stack_table_next_copied(const struct stack_table *table,
                                                  const struct stack_entry *entry)
{
    const char *next = entry ? (const char *)entry + entry_bytes(entry->depth) : table->copy;
    return next < table->copy_end ? (const struct stack_entry *)next : NULL;
}
