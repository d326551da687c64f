#include "libmcount/table/block_map.h"

#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"

enum { FIRST_CAPACITY = 128 };

static size_t home_of(const struct block_map *map, uintptr_t address)
{
    return (size_t)hash_mix(0, address) & (map->capacity - 1);
}

static size_t after(const struct block_map *map, size_t at)
{
    return (at + 1) & (map->capacity - 1);
}

/* Where the address is, or should go. */
static size_t place_of(const struct block_map *map, uintptr_t address)
{
    size_t at = home_of(map, address);
    while (map->slots[at].address && map->slots[at].address != address)
        at = after(map, at);
    return at;
}

void block_map_add(struct block_map *map, const struct block *block)
{
    map->slots[place_of(map, block->address)] = *block;
    map->length++;
}

bool block_map_reserve(struct block_map *map)
{
    if (map->length < map->capacity / 4 * 3)
        return true;
    struct block_map larger = {.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY};
    if (larger.capacity > SIZE_MAX / sizeof(struct block) ||
        !(larger.slots = pages_get(larger.capacity * sizeof(struct block))))
        return false;
    for (size_t at = 0; at < map->capacity; at++)
        if (map->slots[at].address)
            block_map_add(&larger, &map->slots[at]);
    block_map_clear(map);
    *map = larger;
    return true;
}

bool block_map_take(struct block_map *map, uintptr_t address, struct block *block)
{
    if (map->length == 0)
        return false;
    size_t hole = place_of(map, address);
    if (!map->slots[hole].address)
        return false;
    *block = map->slots[hole];
    map->length--;
    /* Later blocks move up, unless that would put them before their homes. */
    size_t mask = map->capacity - 1;
    for (size_t at = after(map, hole); map->slots[at].address; at = after(map, at)) {
        if (((at - home_of(map, map->slots[at].address)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].address = 0;
    return true;
}

void block_map_clear(struct block_map *map)
{
    struct block_map old = *map;
    *map = (struct block_map){0};
    pages_put(old.slots, old.capacity * sizeof(struct block));
}
