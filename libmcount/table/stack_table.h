/* A table of fixed size from stack to weights. When it is full, it evicts the lighter half and
 * keeps their sum as discarded. Sums saturate. Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_STACK_TABLE_H
#define LIBMCOUNT_TABLE_STACK_TABLE_H

#include "libmcount/table/stack.h"

#include <stddef.h>

enum { WEIGHT_LEVEL = 3, WEIGHT_MARKED, WEIGHTS };

/* The caller decides what each means, but see stack_table_mark. Eviction goes by their sum. */
struct weights {
    uint64_t of[WEIGHTS];
};

/* Refers to a stack's entry. Once the stack is evicted, it refers to the discarded weights. */
struct stack_handle {
    uint32_t slot, generation;
};

struct stack_entry {
    struct weights weights;
    struct tags tags;
    struct stack_handle handle;
    uint32_t hash;  /* of a free entry, the next free slot */
    uint32_t marks; /* how many of the table's it has caught up with */
    uint32_t thread;
    uint32_t depth; /* 0 if it is free */
    frame_id frames[];
};

struct stack_table;

/* How much memory a table takes, most of it untouched until it is used; 0 if that overflows. */
size_t stack_table_bytes(uint32_t capacity, uint32_t depth);

/* `memory` is zeroed, and of that size. */
struct stack_table *stack_table_in(void *memory, uint32_t capacity, uint32_t depth);

/* The stack is at least 1 frame deep, and no deeper than the table. */
struct stack_handle stack_table_add(struct stack_table *table, const struct stack *stack,
                                    const struct weights *weights);

/* Change what was added there before. */
void stack_table_raise(struct stack_table *table, struct stack_handle handle,
                       const struct weights *weights);
void stack_table_lower(struct stack_table *table, struct stack_handle handle,
                       const struct weights *weights);

/* Sets every stack's WEIGHT_MARKED to its WEIGHT_LEVEL, in constant time. */
void stack_table_mark(struct stack_table *table);

/* Sets every stack's weights to 0, from the one at `first` on. */
void stack_table_clear(struct stack_table *table, size_t first);

/* Replaces the table's one copy with the stacks that have weight now. The discarded, if it has any,
 * is among them as the stack of FRAME_DISCARDED alone, with no thread. */
void stack_table_copy(struct stack_table *table);

/* Goes through the copy: NULL gives the first, and ends it. Others may use the table meanwhile. */
const struct stack_entry *stack_table_next_copied(const struct stack_table *table,
                                                  const struct stack_entry *entry);

static inline struct stack stack_of_entry(const struct stack_entry *entry)
{
    return (struct stack){entry->frames, entry->depth, entry->thread, entry->tags};
}

#endif
