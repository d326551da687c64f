#include "libmcount/table/name_table.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/hash.h"

#include <stdbool.h>

_Static_assert(FRAME_FIRST_NAME + NAME_TABLE_WORDS <= FRAME_FIRST_CODE,
               "a name's frame is its place among the words");

const struct name *name_table_at(const struct name_table *table, frame_id frame)
{
    return (const struct name *)&table->words[frame - FRAME_FIRST_NAME];
}

static bool name_is(const struct name *name, frame_id site, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (name->text[i] != text[i])
            return false;
    return name->site == site && !name->text[length];
}

/* Adds to a counter unless that would take it past `limit`. */
static bool reserve(uint32_t *counter, uint32_t amount, uint32_t limit, uint32_t *before)
{
    do
        *before = LOAD(*counter);
    while (amount <= limit - *before && !SWAP_IF(*counter, *before, *before + amount));
    return amount <= limit - *before;
}

static frame_id add(struct name_table *table, frame_id site, const char *text, size_t length)
{
    uint32_t words = (uint32_t)((sizeof(struct name) + length) / sizeof(uint32_t) + 1);
    uint32_t at = 0;
    if (!reserve(&table->names, 1, NAME_TABLE_NAMES, &at) ||
        !reserve(&table->words_used, words, NAME_TABLE_WORDS, &at))
        return FRAME_NONE;
    struct name *name = (struct name *)&table->words[at];
    name->site = site;
    for (size_t i = 0; i < length; i++)
        name->text[i] = text[i];
    return FRAME_FIRST_NAME + at;
}

frame_id name_table_intern(struct name_table *table, frame_id site, const char *text, size_t length)
{
    frame_id added = FRAME_NONE;
    for (size_t at = (size_t)hash_bytes(hash_mix(1, site), text, length);; at++) {
        frame_id *place = &table->index[at % COUNT_OF(table->index)];
        if (!LOAD(*place)) {
            added = added ? added : add(table, site, text, length);
            if (!added || SWAP_IF(*place, FRAME_NONE, added))
                return added;
        }
        if (name_is(name_table_at(table, LOAD(*place)), site, text, length))
            return LOAD(*place);
    }
}
