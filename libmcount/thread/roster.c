#include "libmcount/thread/roster.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"

enum { FIRST_SHARED = 1 + ROSTER_THREADS, ALL_OTHERS = FIRST_SHARED + ROSTER_SHARED };

static struct roster_entry entries[ALL_OTHERS];
static uint32_t own_used, shared_used;
static bool is_named[ROSTER_SHARED];

/* The last byte is never written, so a reader that meets a change still finds a terminator. */
static void set_name(struct roster_entry *entry, const char *name)
{
    if (text_equal(entry->name, name))
        return;
    struct text text = text_in(entry->name, sizeof entry->name);
    text_add(&text, "%s", name);
}

/* Returns `limit` if they are all taken. */
static uint32_t take(uint32_t *used, uint32_t limit)
{
    uint32_t place = LOAD(*used) < limit ? FETCH_ADD(*used, 1) : limit;
    return place < limit ? place : limit;
}

static uint32_t share(const char *name)
{
    for (uint32_t i = 0; i < ROSTER_SHARED; i++)
        if (LOAD(is_named[i]) && text_equal(entries[FIRST_SHARED + i].name, name))
            return FIRST_SHARED + i;
    uint32_t place = take(&shared_used, ROSTER_SHARED);
    if (place < ROSTER_SHARED) {
        set_name(&entries[FIRST_SHARED + place], name);
        STORE(is_named[place], true);
    }
    return FIRST_SHARED + place;
}

uint32_t roster_update(uint32_t number, int tid, const char *name)
{
    if (number == 0)
        number = 1 + take(&own_used, ROSTER_THREADS);
    if (number >= FIRST_SHARED)
        return share(name);
    entries[number].tid = tid;
    set_name(&entries[number], name);
    return number;
}

uint32_t roster_share(uint32_t number)
{
    return number < FIRST_SHARED ? share(entries[number].name) : number;
}

const struct roster_entry *roster_at(uint32_t number)
{
    static const struct roster_entry all_others = {0, "[other threads]"};
    return number < ALL_OTHERS ? &entries[number] : &all_others;
}

void roster_restart(void)
{
    own_used = shared_used = 0;
    for (size_t i = 0; i < ROSTER_SHARED; i++)
        is_named[i] = false;
}
