#include "libmcount/code/review.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/trampolines.h"

/* A trampoline saves about a nanosecond on each call, and the system calls that let us change code
 * take some microseconds. So one arc must be very busy before anything is changed. The rest then
 * come cheaply, and so do the other callers of a function that gets an entry trampoline. */
enum { VERY_BUSY_CALLS = 2048, BUSY_CALLS = 512, FEW_CALLS = 16 };

/* A call that an entry trampoline passes on costs as much as it saves on eight others. So it must
 * know nearly all callers. These are the parts of the calls that it may pass on: at first, before a
 * better one is made, and before it goes even if there is no better one. */
enum { NEW_ONE_IN = 16, KEPT_ONE_IN = 64, TOLERATED_ONE_IN = 8 };

enum { MOST_FUNCTIONS = 4096, INDEX_SLOTS = 2 * MOST_FUNCTIONS };

struct caller {
    uintptr_t address;
    uint64_t calls;
};

/* One that has had busy calls which no site trampoline can count. */
struct function {
    uintptr_t hook_return;
    struct trampoline *entry;
    unsigned tries;           /* to make one */
    uint64_t calls_since_try; /* through the hook */

    /* Of the review under way. */
    struct function *next_wanted;
    bool is_wanted;
    uint64_t hook_calls;
    size_t caller_count;
    struct caller callers[ARCH_MOST_CALLERS]; /* the busiest first */
};

static struct functions {
    size_t count;
    uint16_t index[INDEX_SLOTS]; /* 1 more than a place in `all` */
    struct function all[MOST_FUNCTIONS];
} * functions;

static struct function *first_wanted;

bool review_start(void)
{
    functions = pages_get_inherited(sizeof *functions);
    return functions;
}

/* NULL if it is not there, and cannot be added or is not to be. */
static struct function *function_at(uintptr_t hook_return, bool adds)
{
    uint16_t *slot = NULL;
    for (uint64_t i = hash_mix(0, hook_return); *(slot = &functions->index[i % INDEX_SLOTS]); i++)
        if (functions->all[*slot - 1].hook_return == hook_return)
            return &functions->all[*slot - 1];
    if (!adds || functions->count == MOST_FUNCTIONS)
        return NULL;
    struct function *function = &functions->all[functions->count++];
    function->hook_return = hook_return;
    STORE(*slot, (uint16_t)functions->count);
    return function;
}

static void want(struct function *function)
{
    if (!function || function->is_wanted)
        return;
    function->next_wanted = first_wanted;
    function->hook_calls = function->caller_count = 0;
    STORE(first_wanted, function);
    STORE(function->is_wanted, true);
}

static void add_caller(struct function *function, struct caller caller)
{
    struct caller *callers = function->callers;
    size_t place = 0;
    while (place < function->caller_count && callers[place].address != caller.address)
        place++;
    if (place < function->caller_count)
        caller.calls += callers[place].calls;
    else if (place < ARCH_MOST_CALLERS)
        function->caller_count++;
    else if (caller.calls <= callers[--place].calls)
        return;
    for (; place > 0 && callers[place - 1].calls < caller.calls; place--)
        callers[place] = callers[place - 1];
    callers[place] = caller;
}

/* Adds the callers that its entry trampoline counts. Returns their calls since the last time. */
static uint64_t add_known_callers(struct function *function)
{
    const struct trampoline *entry = function->entry;
    uint64_t calls = 0;
    for (size_t i = 0; entry && i < entry->counter_count; i++) {
        struct counter *counter = entry->counters[i];
        uint64_t recent = counter_sum(counter) - counter->reviewed;
        counter->reviewed += recent;
        calls += recent;
        add_caller(function, (struct caller){counter->arc.caller, recent});
    }
    return calls;
}

static int make_entry(struct function *function)
{
    uintptr_t callers[ARCH_MOST_CALLERS];
    for (size_t i = 0; i < function->caller_count; i++)
        callers[i] = function->callers[i].address;
    size_t made = trampolines_made();
    int result = trampolines_for_entry(function->hook_return, callers, function->caller_count,
                                       &function->entry);
    function->tries += result < 0 || trampolines_made() != made;
    function->calls_since_try = 0;
    return result == -ENOENT ? 0 : result;
}

/* Gives the function the entry trampoline that suits its recent callers, or none. Trampolines are
 * never freed, so each try that fails or takes memory doubles the calls that the next one needs. */
static int choose_entry(struct function *function)
{
    if (function->entry && !function->entry->is_in_use)
        function->entry = NULL;
    uint64_t all = function->hook_calls + add_known_callers(function), others = all;
    for (size_t i = 0; i < function->caller_count; i++)
        others -= function->callers[i].calls;
    function->calls_since_try += function->hook_calls;
    bool has_better = others <= all / NEW_ONE_IN && others < function->hook_calls / 2 &&
                      function->calls_since_try >> function->tries >= BUSY_CALLS;
    if (function->entry &&
        function->hook_calls <= all / (has_better ? KEPT_ONE_IN : TOLERATED_ONE_IN))
        return 0;
    int result = function->entry ? trampoline_undo(function->entry) : 0;
    return result == 0 && has_better ? make_entry(function) : result;
}

/* Whether the file may use asynchronous cancellation and destructors. The C library's handler
 * cannot unwind from a trampoline, so it would skip the cancelled thread's destructors. */
static bool may_unwind_anywhere(uintptr_t address)
{
    static const struct module *checked[2];
    struct image image;
    const struct module *module = modules_at(address);
    if (!module || module == checked[0] || module == checked[1] || !LOAD(module->is_profiled) ||
        !modules_find(address, &image))
        return false;
    checked[1] = checked[0];
    checked[0] = module;
    return image_names(&image, "pthread_setcanceltype") && image_names(&image, "_personality_v0");
}

/* The newest generation of a thread's cache. */
struct slots {
    struct arc *arcs;
    uint32_t *reviewed;
    size_t count;
};

/* The slot's calls since a review last used them, if it has `least` of them and is open. */
static uint32_t recent_calls(const struct slots *slots, size_t slot, uint32_t least)
{
    const struct arc *arc = &slots->arcs[slot];
    if (arc->count < least || LOAD(arc->key) != arc_callee(arc))
        return 0;
    uint32_t calls = (uint32_t)arc->count - slots->reviewed[slot];
    return calls >= least ? calls : 0;
}

/* Gives the slot's arc a site trampoline. */
static int try_site(const struct slots *slots, size_t slot)
{
    struct arc *arc = &slots->arcs[slot];
    if (LOAD(arc->taken) & ARC_NEEDS_ENTRY)
        return -ENOENT;
    if (may_unwind_anywhere(arc->caller - 1) || may_unwind_anywhere(arc_callee(arc)))
        return -ECANCELED;
    int result = trampolines_for_site(arc->caller, arc_callee(arc));
    if (result == 0)
        slots->reviewed[slot] = (uint32_t)arc->count;
    else if (result == -ENOENT)
        __atomic_fetch_or(&arc->taken, ARC_NEEDS_ENTRY, __ATOMIC_SEQ_CST);
    return result;
}

static int take_busy_arcs(const struct slots *slots)
{
    for (size_t slot = 0; slot < slots->count; slot++) {
        int result = recent_calls(slots, slot, BUSY_CALLS) ? try_site(slots, slot) : 0;
        if (result == -ENOENT)
            want(function_at(arc_callee(&slots->arcs[slot]), true));
        else if (result < 0)
            return result;
    }
    return 0;
}

static int find_callers(const struct slots *slots)
{
    for (size_t slot = 0; first_wanted && slot < slots->count; slot++) {
        const struct arc *arc = &slots->arcs[slot];
        struct function *function = arc->count ? function_at(arc_callee(arc), false) : NULL;
        uint32_t calls = function && function->is_wanted ? recent_calls(slots, slot, 1) : 0;
        int result = calls >= FEW_CALLS ? try_site(slots, slot) : calls ? -ENOENT : 0;
        if (result == -ENOENT) {
            slots->reviewed[slot] += calls;
            function->hook_calls += calls;
            add_caller(function, (struct caller){arc->caller, calls});
        } else if (result < 0) {
            return result;
        }
    }
    return 0;
}

/* After a failure, it only empties the list. */
static int choose_entries(int result)
{
    for (; first_wanted; STORE(first_wanted, first_wanted->next_wanted)) {
        STORE(first_wanted->is_wanted, false);
        result = result < 0 ? result : choose_entry(first_wanted);
    }
    return result;
}

int review_cache(struct arc_cache *cache)
{
    unsigned newest = LOAD(cache->generations) - 1;
    struct arc_generation *generation = &cache->generation[newest];
    if (!generation->reviewed)
        generation->reviewed = pages_get_for_arcs(arc_cache_size(newest) * sizeof(uint32_t));
    struct slots slots = {generation->slots, generation->reviewed,
                          generation->reviewed ? arc_cache_size(newest) : 0};
    size_t slot = 0;
    while (slot < slots.count && !recent_calls(&slots, slot, VERY_BUSY_CALLS))
        slot++;
    if (slot == slots.count)
        return 0;
    int result = take_busy_arcs(&slots);
    return choose_entries(result < 0 ? result : find_callers(&slots));
}

void review_after_fork(void)
{
    choose_entries(-ECANCELED);
}
