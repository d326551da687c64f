#include "libmcount/code/counters.h"

#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/areas.h"

/* Word 0 of each array is set to 1. In a forked child it then shows whether the kernel has wiped
 * the array. */
enum { FIRST_COUNTER = 1, MOST_COUNTERS = AREA_WORDS, ARRAY_BYTES = AREA_WORDS * sizeof(uint64_t) };

static struct counter *counters;
static struct counter *newest_by_hash[512];
static size_t count = FIRST_COUNTER;

THREAD_LOCAL uint64_t *counters_own;

bool counters_start(void)
{
    counters = pages_get_inherited(MOST_COUNTERS * sizeof *counters);
    return counters;
}

void counters_attach(struct thread *thread)
{
    uint64_t *words = counters && !thread->counters ? pages_get_wiped(ARRAY_BYTES) : NULL;
    if (words) {
        words[0] = 1;
        STORE(thread->counters, words);
    }
    counters_own = thread->counters;
}

static void forget(uint64_t *words)
{
    if (words[0] != 0)
        pages_clear(words, ARRAY_BYTES);
    words[0] = 1;
}

void counters_forget(struct thread *thread)
{
    if (thread->counters)
        forget(thread->counters);
}

/* A child that ran no fork handlers may have counted for some time, in counters that were wiped. */
void counters_after_fork(void)
{
    for (size_t i = FIRST_COUNTER; i < count; i++)
        counters[i].arc.taken = counters[i].reviewed = 0;
    if (thread_current())
        counters_forget(thread_current());
    uint64_t *words = NULL;
    for (size_t place = 0; (words = areas_next_words(&place));)
        forget(words);
}

struct counter *counters_intern(uintptr_t caller, uintptr_t callee,
                                const struct module *const ends[2])
{
    struct counter **newest = &newest_by_hash[hash_mix(caller, callee) % COUNT_OF(newest_by_hash)];
    for (struct counter *old = *newest; old; old = old->older)
        if (old->arc.caller == caller && arc_callee(&old->arc) == callee &&
            old->ends[0] == ends[0] && old->ends[1] == ends[1])
            return old;
    if (count == MOST_COUNTERS)
        return NULL;
    counters[count] = (struct counter){{caller, callee, 0, 0}, {ends[0], ends[1]}, *newest, 0};
    STORE(count, count + 1);
    STORE(*newest, &counters[count - 1]);
    return *newest;
}

size_t counter_number(const struct counter *counter)
{
    return (size_t)(counter - counters);
}

uint64_t counter_sum(const struct counter *counter)
{
    uint64_t sum = 0;
    for (const struct thread *thread = threads_first(); thread; thread = thread->next)
        sum += LOAD(thread->counters) ? LOAD(thread->counters[counter_number(counter)]) : 0;
    const uint64_t *words = NULL;
    for (size_t place = 0; (words = areas_next_words(&place));)
        sum += LOAD(words[counter_number(counter)]);
    return sum;
}

void counters_visit(const struct module *module, const struct arc_visitor *visitor)
{
    for (size_t i = FIRST_COUNTER; i < LOAD(count); i++) {
        if (module && counters[i].ends[0] != module && counters[i].ends[1] != module)
            continue;
        counters[i].arc.count = counter_sum(&counters[i]);
        visitor->visit(&counters[i].arc, visitor->context);
    }
}
