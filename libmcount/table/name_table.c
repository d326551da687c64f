#include "libmcount/table/name_table.h"

#include "libmcount/base/hash.h"
#include "libmcount/base/text.h"

void name_table_start(struct name_table *table)
{
    table->slots = (struct slots){table->states, NAME_TABLE_NAMES, 0, 0};
}

static bool name_is(const struct name *name, frame_id site, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (name->text[i] != text[i])
            return false;
    return name->site == site && !name->text[length];
}

static frame_id add(struct name_table *table, frame_id site, const char *text, size_t length)
{
    uint32_t slot = slots_take(&table->slots);
    if (slot == NAME_TABLE_NAMES)
        return FRAME_NONE;
    table->names[slot].site = site;
    __builtin_memcpy(table->names[slot].text, text, length);
    table->names[slot].text[length] = '\0';
    return FRAME_FIRST_NAME + slot;
}

/* `added` is the name's frame if it has one that is not in the index. */
static frame_id intern(struct name_table *table, frame_id site, const char *text, size_t length,
                       frame_id added)
{
    for (size_t at = (size_t)hash_bytes(hash_mix(1, site), text, length);; at++) {
        frame_id *place = &table->index[at % COUNT_OF(table->index)];
        if (!LOAD(*place)) {
            added = added ? added : add(table, site, text, length);
            if (!added || SWAP_IF(*place, FRAME_NONE, added))
                return added;
        }
        uint32_t slot = LOAD(*place) - FRAME_FIRST_NAME;
        if (name_is(&table->names[slot], site, text, length)) {
            slots_keep(&table->slots, slot);
            return FRAME_FIRST_NAME + slot;
        }
    }
}

frame_id name_table_intern(struct name_table *table, frame_id site, const char *text, size_t length)
{
    return intern(table, site, text, length, FRAME_NONE);
}

void name_table_sweep(struct name_table *table)
{
    slots_sweep(&table->slots);
    for (size_t at = 0; at < COUNT_OF(table->index); at++)
        if (table->index[at]) /* a page that is only read takes no memory */
            table->index[at] = FRAME_NONE;
    for (uint32_t slot = 0; slot < NAME_TABLE_NAMES; slot++) {
        const struct name *name = &table->names[slot];
        if (table->states[slot] != SLOT_FREE)
            intern(table, name->site, name->text, text_length(name->text), FRAME_FIRST_NAME + slot);
    }
}
