#include "libmcount/thread/thread_names.h"

#include "libmcount/base/text.h"

enum { FIRST_SHARED = 1 + THREADS_NUMBERED, ALL_OTHERS = FIRST_SHARED + THREAD_NAMES_SHARED };

static struct thread_name entries[ALL_OTHERS];
static uint8_t states[ALL_OTHERS];
static struct slots own = {states + 1, THREADS_NUMBERED, 0, 0};
static struct slots shared = {states + FIRST_SHARED, THREAD_NAMES_SHARED, 0, 0};

/* The last byte is always 0, so a concurrent reader still finds a terminator. */
static void set_name(struct thread_name *entry, const char *name)
{
    if (!text_equal(entry->name, name))
        text_format(entry->name, sizeof entry->name, "%s", name);
}

void thread_names_keep(uint32_t number)
{
    if (number > 0 && number < ALL_OTHERS)
        slots_keep(&own, number - 1); /* the states of the shared follow those of the own */
}

static uint32_t share(const char *name)
{
    uint32_t number = FIRST_SHARED;
    while (number < ALL_OTHERS &&
           (LOAD(states[number]) == SLOT_FREE || !text_equal(entries[number].name, name)))
        number++;
    if (number == ALL_OTHERS && (number = FIRST_SHARED + slots_take(&shared)) < ALL_OTHERS)
        set_name(&entries[number], name);
    thread_names_keep(number);
    return number;
}

uint32_t thread_names_update(uint32_t number, int tid, const char *name)
{
    if (number >= FIRST_SHARED || states[number] == SLOT_FREE || entries[number].tid != tid)
        number = 1 + slots_take(&own);
    if (number == FIRST_SHARED)
        return share(name);
    thread_names_keep(number);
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

uint32_t thread_names_taken(void)
{
    return LOAD(own.taken) + LOAD(shared.taken);
}

void thread_names_unmark_all(void)
{
    slots_unmark_all(&own);
    slots_unmark_all(&shared);
}

/* A freed name is wiped, or it could be matched while its entry is being taken again. */
void thread_names_sweep(void)
{
    for (uint32_t number = FIRST_SHARED; number < ALL_OTHERS; number++)
        if (states[number] == SLOT_UNMARKED)
            entries[number].name[0] = '\0';
    slots_sweep(&own);
    slots_sweep(&shared);
}
