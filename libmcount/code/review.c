#include "libmcount/code/review.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/hazards.h"
#include "libmcount/code/trampolines.h"

/* Calls are weighed over a round of this many signals, which is some tens of milliseconds. An arc
 * that only adds up over a long run gains nothing, and its trampoline would crowd the CPU's caches.
 */
enum { SIGNALS_PER_ROUND = 8 };

/* A trampoline saves about a nanosecond on each call, and the system calls that let us change code
 * take some microseconds. So one arc must be very busy in a round before anything is changed. The
 * rest then come cheaply, and so do other callers of a function that gets an entry trampoline. */
enum { VERY_BUSY_CALLS = 2048, BUSY_CALLS = 512, FEW_CALLS = 128 };

/* These keep a review short. A larger cache is reviewed less often. */
enum { SLOTS_PER_SIGNAL = 8 << 10, MOST_MADE_PER_REVIEW = 256 };

/* A call that an entry trampoline passes on to the hook costs as much as it saves on ten others. So
 * it may pass on only one call in this many: */
enum {
    NEW_ONE_IN = 24,       /* to be made */
    KEPT_ONE_IN = 64,      /* to stay when a better one can be made */
    TOLERATED_ONE_IN = 12, /* to stay at all, and to have been worth making */
};

enum { CALLS_PER_SQUARED_TRY = 8, MOST_DOUBLINGS = 22 };

enum { MOST_FUNCTIONS = 4096, INDEX_SLOTS = 2 * MOST_FUNCTIONS };

struct caller {
    uintptr_t address;
    uint64_t calls;
};

/* One that has had busy calls which no site trampoline can count. */
struct function {
    uintptr_t hook_return;
    struct trampoline *entry;
    uint64_t tries;           /* to make one, if they failed or took memory */
    uint64_t disappointments; /* rises with each one that was not worth making */
    uint64_t hook_calls_since_try, entry_calls_since_try;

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
    if (function->entry && !function->entry->is_in_use)
        function->entry = NULL;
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

/* If the entry trampoline knows the caller, these calls came before another thread made it. */
static void add_hook_calls(struct function *function, struct caller caller)
{
    const struct trampoline *entry = function->entry;
    for (size_t i = 0; entry && i < entry->counter_count; i++)
        if (entry->counters[i]->arc.caller == caller.address)
            return;
    function->hook_calls += caller.calls;
    add_caller(function, caller);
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
    function->hook_calls_since_try = function->entry_calls_since_try = 0;
    return result == -ENOENT ? 0 : result;
}

/* The hook's calls that must come between two tries. Trampolines are never freed, so that number
 * grows with the tries. It doubles for as long as the callers change faster than we can follow. */
static uint64_t calls_between_tries(const struct function *function)
{
    return ((uint64_t)BUSY_CALLS << function->disappointments) +
           CALLS_PER_SQUARED_TRY * function->tries * function->tries;
}

/* One that only gives way to one with more callers is no disappointment. */
static int remove_entry(struct function *function, bool has_better)
{
    bool was_worth_it =
        (has_better && function->caller_count > function->entry->counter_count) ||
        function->hook_calls_since_try < function->entry_calls_since_try / TOLERATED_ONE_IN;
    function->disappointments = was_worth_it ? excess(function->disappointments, 1)
                                             : least(function->disappointments + 2, MOST_DOUBLINGS);
    return trampoline_undo(function->entry);
}

/* Gives the function the entry trampoline that suits its recent callers, or none. */
static int choose_entry(struct function *function)
{
    uint64_t all = function->hook_calls + add_known_callers(function), others = all;
    for (size_t i = 0; i < function->caller_count; i++)
        others -= function->callers[i].calls;
    function->hook_calls_since_try += function->hook_calls;
    function->entry_calls_since_try += all - function->hook_calls;
    bool has_better = others <= all / NEW_ONE_IN && others < function->hook_calls / 2 &&
                      function->hook_calls_since_try >= calls_between_tries(function);
    if (function->entry &&
        function->hook_calls <= all / (has_better ? KEPT_ONE_IN : TOLERATED_ONE_IN))
        return 0;
    int result = function->entry ? remove_entry(function, has_better) : 0;
    return result == 0 && has_better ? make_entry(function) : result;
}

/* One look through the newest generation of a thread's cache. */
struct review {
    struct arc *arcs;
    uint32_t *reviewed;
    size_t slots;
    unsigned rounds; /* that have passed, and at least 1 */
    size_t most_made;
};

/* The slot's calls that no review has used, if it is open and has `least` of them. */
static uint32_t recent_calls(const struct review *review, size_t slot, uint32_t least)
{
    const struct arc *arc = &review->arcs[slot];
    if (arc->count < least || LOAD(arc->key) != arc_callee(arc))
        return 0;
    uint32_t calls = (uint32_t)arc->count - review->reviewed[slot];
    return calls >= least ? calls : 0;
}

/* Gives the slot's arc a site trampoline. */
static int try_site(const struct review *review, size_t slot)
{
    struct arc *arc = &review->arcs[slot];
    if (LOAD(arc->taken) & ARC_NEEDS_ENTRY)
        return -ENOENT;
    if (trampolines_made() >= review->most_made)
        return 0;
    if ((hazards_at(arc->caller - 1) | hazards_at(arc_callee(arc))) & HAZARD_UNWINDS_ANYWHERE)
        return -ECANCELED;
    int result = trampolines_for_site(arc->caller, arc_callee(arc));
    if (result == 0)
        review->reviewed[slot] = (uint32_t)arc->count;
    else if (result == -ENOENT)
        __atomic_fetch_or(&arc->taken, ARC_NEEDS_ENTRY, __ATOMIC_SEQ_CST);
    return result;
}

/* Takes the arcs that have that many calls for each round. Returns their number, or a failure. */
static int take_arcs(const struct review *review, uint32_t least)
{
    int count = 0;
    for (size_t slot = 0; slot < review->slots; slot++) {
        if (!recent_calls(review, slot, least * review->rounds))
            continue;
        int result = try_site(review, slot);
        if (result == -ENOENT)
            want(function_at(arc_callee(&review->arcs[slot]), true));
        else if (result < 0)
            return result;
        count++;
    }
    return count;
}

/* An entry trampoline may pass on most calls although none of their arcs is busy. */
static void want_entries_in_use(const struct review *review)
{
    for (size_t slot = 0; functions->count > 0 && slot < review->slots; slot++) {
        struct function *function = recent_calls(review, slot, 1)
                                        ? function_at(arc_callee(&review->arcs[slot]), false)
                                        : NULL;
        if (function && function->entry && function->entry->is_in_use)
            want(function);
    }
}

static int find_callers(const struct review *review)
{
    for (size_t slot = 0; first_wanted && slot < review->slots; slot++) {
        const struct arc *arc = &review->arcs[slot];
        struct function *function = arc->count ? function_at(arc_callee(arc), false) : NULL;
        uint32_t calls = function && function->is_wanted ? recent_calls(review, slot, 1) : 0;
        int result = calls >= FEW_CALLS ? try_site(review, slot) : calls ? -ENOENT : 0;
        if (result == -ENOENT) {
            review->reviewed[slot] += calls;
            add_hook_calls(function, (struct caller){arc->caller, calls});
        } else if (result < 0) {
            return result;
        }
    }
    return 0;
}

/* After a failure, it only empties the list. */
static int choose_entries(int result, size_t most_made)
{
    for (; first_wanted; STORE(first_wanted, first_wanted->next_wanted)) {
        STORE(first_wanted->is_wanted, false);
        if (result == 0 && trampolines_made() < most_made)
            result = choose_entry(first_wanted);
    }
    return result;
}

static void end_round(const struct review *review)
{
    for (size_t slot = 0; slot < review->slots; slot++)
        if (review->arcs[slot].count > 0)
            review->reviewed[slot] = (uint32_t)review->arcs[slot].count;
}

bool review_is_due(struct arc_cache *cache)
{
    unsigned generations = LOAD(cache->generations);
    return generations > 0 && ++cache->generation[generations - 1].signals %
                                      (arc_cache_size(generations - 1) / SLOTS_PER_SIGNAL + 1) ==
                                  0;
}

int review_cache(struct arc_cache *cache)
{
    unsigned newest = LOAD(cache->generations) - 1;
    struct arc_generation *generation = &cache->generation[newest];
    size_t slots = arc_cache_size(newest);
    if (!generation->reviewed)
        generation->reviewed = pages_get_for_arcs(slots * sizeof *generation->reviewed);
    unsigned rounds = generation->signals / SIGNALS_PER_ROUND;
    struct review review = {generation->slots, generation->reviewed,
                            generation->reviewed ? slots : 0, (unsigned)greatest(rounds, 1),
                            trampolines_made() + MOST_MADE_PER_REVIEW};
    int result = take_arcs(&review, VERY_BUSY_CALLS);
    if (result > 0)
        result = take_arcs(&review, BUSY_CALLS);
    if (rounds > 0)
        want_entries_in_use(&review);
    result = choose_entries(result < 0 ? result : find_callers(&review), review.most_made);
    if (rounds > 0) {
        end_round(&review);
        generation->signals = 0;
    }
    return result;
}

void review_after_fork(void)
{
    choose_entries(-ECANCELED, 0);
}
