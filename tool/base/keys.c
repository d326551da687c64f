#include "tool/base/keys.h"

#include "tool/base/iberty.h"
#include "tool/base/message.h"

#include <string.h>

struct key {
    hashval_t hash;
    uint32_t number;
    size_t size;
    _Alignas(8) char bytes[];
};

struct wanted {
    hashval_t hash;
    const void *bytes;
    size_t size;
};

static hashval_t hash_of(const void *key)
{
    return ((const struct key *)key)->hash;
}

static int is_wanted(const void *entry, const void *argument)
{
    const struct key *key = entry;
    const struct wanted *wanted = argument;
    return key->hash == wanted->hash && key->size == wanted->size &&
           memcmp(key->bytes, wanted->bytes, key->size) == 0;
}

static struct wanted want(const void *key, size_t size)
{
    const void *bytes = size ? key : "";
    return (struct wanted){iterative_hash(bytes, size, 0), bytes, size};
}

uint32_t keys_add(struct keys *keys, const void *key, size_t size)
{
    if (!keys->table) {
        keys->table = htab_create_alloc(16, hash_of, is_wanted, NULL, allocate, free);
        keys->memory = objalloc_create();
    }
    struct wanted wanted = want(key, size);
    void **slot = htab_find_slot_with_hash(keys->table, &wanted, wanted.hash, INSERT);
    if (*slot)
        return ((struct key *)*slot)->number;

    struct key *added =
        keys->memory ? objalloc_alloc(keys->memory, (sizeof *added + size + 8) & ~7UL) : NULL;
    if (!added || keys->list.count == UINT32_MAX)
        out_of_memory();
    added->hash = wanted.hash;
    added->number = (uint32_t)keys->list.count;
    added->size = size;
    *(char *)mempcpy(added->bytes, wanted.bytes, size) = '\0';
    *slot = added;
    ARRAY_ADD(keys->list, added);
    return added->number;
}

bool keys_find(const struct keys *keys, const void *key, size_t size, uint32_t *number)
{
    struct wanted wanted = want(key, size);
    const struct key *found =
        keys->table ? htab_find_with_hash(keys->table, &wanted, wanted.hash) : NULL;
    if (found)
        *number = found->number;
    return found != NULL;
}

const void *keys_get(const struct keys *keys, uint32_t number)
{
    return keys->list.items[number]->bytes;
}

size_t keys_size(const struct keys *keys, uint32_t number)
{
    return keys->list.items[number]->size;
}

const char *keys_intern(struct keys *keys, const char *text)
{
    return keys_get(keys, keys_add(keys, text, strlen(text)));
}

void keys_free(struct keys *keys)
{
    if (keys->table) {
        htab_delete(keys->table);
        objalloc_free(keys->memory);
    }
    free(keys->list.items);
    *keys = (struct keys){0};
}
