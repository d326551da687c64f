/* The sampled blocks that have not been freed, by address. It grows with them.
 * Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_BLOCK_MAP_H
#define LIBMCOUNT_TABLE_BLOCK_MAP_H

#include "libmcount/table/stack_table.h"

#include <stdbool.h>

struct block {
    uintptr_t address; /* not 0 */
    struct stack_handle stack;
    uint64_t objects, bytes; /* that it stands for */
};

/* Zero is an empty map. */
struct block_map {
    struct block *slots;
    size_t capacity, length;
};

/* Makes room for one more; false when memory is exhausted. */
bool block_map_reserve(struct block_map *map);

/* There is room, and the address is not in the map. */
void block_map_add(struct block_map *map, const struct block *block);

/* Moves a block out of the map; false if it is not there. */
bool block_map_take(struct block_map *map, uintptr_t address, struct block *block);

/* Empties it, and gives its memory back. */
void block_map_clear(struct block_map *map);

#endif
