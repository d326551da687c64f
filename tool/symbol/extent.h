/* Ranges of addresses, and sorted tables of structs that begin with one. */
#ifndef TOOL_SYMBOL_EXTENT_H
#define TOOL_SYMBOL_EXTENT_H

#include <stddef.h>
#include <stdint.h>

struct extent {
    uint64_t low, high; /* `high` is just past the end */
};

/* For sort(): by `low`, and of two that start together the longer first. */
int extent_compare(const void *left, const void *right);

/* Returns how many items start at or before `address`. */
size_t extents_up_to(const void *items, size_t count, size_t size, uint64_t address);

/* Returns the last item that starts at or before `address` if that holds it, or else NULL. */
void *extents_find(const void *items, size_t count, size_t size, uint64_t address);

#define EXTENTS_FIND(array, address)                                                              \
    ((__typeof__((array).items))extents_find((array).items, (array).count, sizeof *(array).items, \
                                             (address)))

#endif
