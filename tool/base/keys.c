#include "tool/base/keys.h"

#include "tool/base/iberty.h"
#include "tool/base/status.h"

#include <string.h>

enum { FIRST_SLOTS = 16, MOST_KEYS = 1 << 30 };

struct key {
    size_t size;
    _Alignas(8) char bytes[];
};

/* The slot holds the hash, so probing and growing need not read the keys. libiberty's table follows
 * a pointer for each probe, which takes two fifths of the time of a large report. */
struct key_slot {
    uint32_t hash;
    uint32_t number; /* plus 1; 0 if the slot is free */
};

/* Returns the slot that has the key, or the free one where it belongs. */
static struct key_slot *slot_for(const struct keys *keys, uint32_t hash, const void *key,
                                 size_t size)
{
    for (size_t i = hash;; i++) {
        struct key_slot *slot = &keys->slots[i & (keys->slot_count - 1)];
        if (slot->number == 0)
            return slot;
        if (slot->hash == hash && keys_size(keys, slot->number - 1) == size &&
            (size == 0 || memcmp(keys_get(keys, slot->number - 1), key, size) == 0))
            return slot;
    }
}

static void grow(struct keys *keys)
{
    size_t count = keys->slot_count ? 2 * keys->slot_count : FIRST_SLOTS;
    struct key_slot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < keys->slot_count; i++) {
        if (keys->slots[i].number == 0)
            continue;
        size_t place = keys->slots[i].hash;
        while (slots[place & (count - 1)].number)
            place++;
        slots[place & (count - 1)] = keys->slots[i];
    }
    free(keys->slots);
    keys->slots = slots;
    keys->slot_count = count;
}

static struct key *copy_of(struct keys *keys, const void *key, size_t size)
{
    if (!keys->memory)
        keys->memory = objalloc_create();
    struct key *copy =
        keys->memory ? objalloc_alloc(keys->memory, (sizeof *copy + size + 8) & ~7UL) : NULL;
    if (!copy || keys->list.count == MOST_KEYS)
        out_of_memory();
    copy->size = size;
    if (size > 0)
        memcpy(copy->bytes, key, size);
    copy->bytes[size] = '\0';
    return copy;
}

uint32_t keys_add(struct keys *keys, const void *key, size_t size)
{
    if (keys->list.count >= keys->slot_count / 4 * 3)
        grow(keys);
    uint32_t hash = iterative_hash(key, size, 0);
    struct key_slot *slot = slot_for(keys, hash, key, size);
    if (slot->number == 0) {
        struct key *copy = copy_of(keys, key, size);
        ARRAY_ADD(keys->list, copy);
        *slot = (struct key_slot){hash, (uint32_t)keys->list.count};
    }
    return slot->number - 1;
}

bool keys_find(const struct keys *keys, const void *key, size_t size, uint32_t *number)
{
    uint32_t found =
        keys->slots ? slot_for(keys, iterative_hash(key, size, 0), key, size)->number : 0;
    if (found)
        *number = found - 1;
    return found != 0;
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

const char *keys_intern_and_free(struct keys *keys, char *text)
{
    const char *kept = keys_intern(keys, text);
    free(text);
    return kept;
}

void keys_free(struct keys *keys)
{
    if (keys->memory)
        objalloc_free(keys->memory);
    free(keys->slots);
    free(keys->list.items);
    *keys = (struct keys){0};
}
