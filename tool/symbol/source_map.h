/* A binary's source map: sorted ranges of addresses, each with its chain of inlined functions.
 * A compilation unit's part is built when an address in it is first asked for, since a profile
 * touches few of a large library's. Without debug data the map is empty. */
#ifndef TOOL_SYMBOL_SOURCE_MAP_H
#define TOOL_SYMBOL_SOURCE_MAP_H

#include "tool/symbol/binary.h"
#include "tool/symbol/debug_names.h"
#include "tool/symbol/extent.h"

enum { UNKNOWN_CHAIN = 0 };

struct source_place {
    const char *file; /* "" if not known */
    uint32_t line;    /* 0 if not known */
};

/* A chain's innermost function. Chains share their outer parts. */
struct source_link {
    struct source_function function;
    uint32_t outer;           /* the chain that it was inlined into, or UNKNOWN_CHAIN */
    struct source_place call; /* where `outer` calls this function */
};

struct source_range {
    struct extent extent;
    uint32_t chain;
};

/* The binary has had debug_file_read(), and outlives the map. */
struct source_map *source_map_new(const struct binary *binary) __attribute__((returns_nonnull));
void source_map_free(struct source_map *map);

/* Returns the chain at an address, and the extent that has the same chain. For UNKNOWN_CHAIN the
 * extent ends at the next address that may have debug data. */
struct source_range source_map_range(struct source_map *map, uint64_t address);

struct source_link source_map_link(struct source_map *map, uint32_t chain);

/* The place in the innermost function. */
struct source_place source_map_place(struct source_map *map, uint64_t address);

/* The next address at which the place may change, or UINT64_MAX. */
uint64_t source_map_next_line(struct source_map *map, uint64_t address);

/* Adds to `callees` the name of each function that the debug data says is called in the extent,
 * which lies within one function. */
void source_map_callees(struct source_map *map, struct extent extent, struct keys *callees);

#endif
