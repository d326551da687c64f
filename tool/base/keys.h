/* A set of byte strings, numbered from 0 in order of arrival: the command's one hash table.
 * To map keys to values, keep the values in an array under the same numbers. A struct that is used
 * as a key must have no padding. */
#ifndef TOOL_BASE_KEYS_H
#define TOOL_BASE_KEYS_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Empty when zeroed. `list.count` is the number of keys. */
struct keys {
    struct key_slot *slots;
    size_t slot_count;
    struct objalloc *memory;
    ARRAY(struct key *) list;
};

/* Returns the key's number, which is the former `list.count` if it is new. */
uint32_t keys_add(struct keys *keys, const void *key, size_t size);

/* Sets `*number` and returns true if the key is there. */
bool keys_find(const struct keys *keys, const void *key, size_t size, uint32_t *number);

/* The set's copy of a key. It never moves, is aligned to 8 bytes, and is followed by a 0 byte. */
const void *keys_get(const struct keys *keys, uint32_t number) __attribute__((returns_nonnull));
size_t keys_size(const struct keys *keys, uint32_t number);

/* Returns the set's copy of `text`, adding it if need be. */
const char *keys_intern(struct keys *keys, const char *text) __attribute__((returns_nonnull));

/* The same, and frees `text`. */
const char *keys_intern_and_free(struct keys *keys, char *text) __attribute__((returns_nonnull));

void keys_free(struct keys *keys);

#endif
