#include "libmcount/thread/thread_names.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"

enum { FIRST_SHARED = 1 + THREADS_NUMBERED, ALL_OTHERS = FIRST_SHARED + THREAD_NAMES_SHARED };

static struct thread_name entries[ALL_OTHERS];
static uint32_t own_used, shared_used;
static bool is_named[THREAD_NAMES_SHARED];

/* The last byte is never written, so a reader that meets a change still finds a terminator. */
static void set_name(struct thread_name *entry, const char *name)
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
    for (uint32_t i = 0; i < THREAD_NAMES_SHARED; i++)
        if (LOAD(is_named[i]) && text_equal(entries[FIRST_SHARED + i].name, name))
            return FIRST_SHARED + i;
    uint32_t place = take(&shared_used, THREAD_NAMES_SHARED);
    if (place < THREAD_NAMES_SHARED) {
        set_name(&entries[FIRST_SHARED + place], name);
        STORE(is_named[place], true);
    }
    return FIRST_SHARED + place;
}

uint32_t thread_names_update(uint32_t number, int tid, const char *name)
{
    if (number == 0)
        number = 1 + take(&own_used, THREADS_NUMBERED);
    if (number >= FIRST_SHARED)
        return share(name);
    entries[number].tid = tid;
    set_name(&entries[number], name);
    return number;
}

uint32_t thread_names_share(uint32_t number)
{
    return number < FIRST_SHARED ? share(entries[number].name) : number;
}

const struct thread_name *thread_names_at(uint32_t number)
{
    static const struct thread_name all_others = {0, "[other threads]"};
    return number < ALL_OTHERS ? &entries[number] : &all_others;
}

void thread_names_after_fork(void)
{
    own_used = shared_used = 0;
    for (size_t i = 0; i < THREAD_NAMES_SHARED; i++)
        is_named[i] = false;
}
