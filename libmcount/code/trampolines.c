#include "libmcount/code/trampolines.h"

#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/areas.h"
#include "libmcount/code/call_site.h"
#include "libmcount/code/hazards.h"
#include "libmcount/code/writing.h"

enum { MOST_TRAMPOLINES = 16000 };

static struct trampoline *trampolines;
static size_t trampoline_count;
/* For each counter, the newest trampoline that has it first. */
static struct trampoline *newest_with[AREA_WORDS];
static bool copies_callees;
static function_finder *find_function;

bool trampolines_have_one_thread;

/* A trampoline that is being made. */
struct draft {
    struct arch_plan plan;
    struct trampoline trampoline;
    struct image image; /* of the code that is rewritten */
    struct arch_trampoline made;
};

bool trampolines_start(bool may_copy, function_finder *finder)
{
    copies_callees = may_copy;
    find_function = finder;
    trampolines = pages_get_inherited(MOST_TRAMPOLINES * sizeof *trampolines);
    return trampolines && counters_start();
}

size_t trampolines_made(void)
{
    return trampoline_count;
}

static bool are_equal(const void *a, const void *b, size_t size)
{
    while (size > 0 && ((const char *)a)[size - 1] == ((const char *)b)[size - 1])
        size--;
    return size == 0;
}

/* NULL unless the file that the hook identified at this address is still there. */
static const struct module *still_at(uintptr_t address, struct image *image)
{
    const struct module *module = modules_at(address);
    bool is_there =
        module && modules_find(address, image) == module && image->bias == LOAD(module->bias);
    return is_there ? module : NULL;
}

/* Whether a call of the hook returns here, or did until an entry trampoline took its place. */
static bool is_hook_return(uintptr_t address)
{
    uintptr_t trampoline = arch_read_entry_jump(address);
    return (trampoline && address - areas_original(trampoline) - 1 < BRANCH_BYTES) ||
           call_site_hook(address);
}

/* Whether a thread must have passed the hook, or a trampoline, before it makes this call. */
static bool is_in_profiled_function(uintptr_t caller)
{
    struct code_range function = find_function(caller - 1);
    struct arch_call call;
    for (uintptr_t end = function.low + 1;
         function.low && end < caller && end <= function.low + ARCH_PROLOGUE_BYTES; end++)
        if ((arch_read_call((unsigned char *)end, &call) || arch_read_entry_jump(end)) &&
            is_hook_return(end))
            return true;
    return false;
}

static bool may_be_in_fiber(uintptr_t caller)
{
    const struct module *executable = modules_executable();
    return (hazards_at(caller - 1) | hazards_at(executable->bias + executable->code.low)) &
           HAZARD_FIBERS;
}

static int lack_room(void)
{
    static bool has_told;
    if (!has_told)
        message("MCOUNT_PATCH has no room to change more calls; the hook counts the rest");
    has_told = true;
    return -ENOENT;
}

/* Starts a plan. Returns the callee's module, or NULL. */
static const struct module *read_callee(struct draft *draft, uintptr_t hook_return,
                                        struct image *image)
{
    const struct module *module = still_at(hook_return - 1, image);
    draft->plan = (struct arch_plan){hook_return, hook_return, .counters = &counters_own};
    draft->trampoline = (struct trampoline){0};
    if (!module || !image_can_read(image, hook_return, 2))
        return NULL;
    if (copies_callees)
        draft->plan.code_end =
            image->bias + image_readable_around(image, hook_return - image->bias).high;
    return module;
}

static bool add_caller(struct draft *draft, uintptr_t caller, const struct module *callers,
                       const struct module *callees)
{
    struct counter *counter = counters_intern(caller, draft->plan.hook_return,
                                              (const struct module *[]){callers, callees});
    if (!counter)
        return false;
    size_t number = counter_number(counter);
    struct code_range module = image_extent(&draft->image);
    bool is_fixed = trampolines_have_one_thread && callers && LOAD(callers->is_profiled) &&
                    is_in_profiled_function(caller) && !may_be_in_fiber(caller) &&
                    areas_room_near(module);
    draft->plan.callers[draft->plan.caller_count++] =
        (struct arch_caller){caller, number, is_fixed ? areas_words_near(module) + number : NULL};
    draft->trampoline.counters[draft->trampoline.counter_count++] = counter;
    return true;
}

/* Makes the draft's code for that address. */
static bool place(struct draft *draft, uintptr_t at)
{
    draft->trampoline.at = at;
    return at && arch_plan_rewrite(&draft->plan, at, &draft->trampoline.rewrite) &&
           arch_make_trampoline(&draft->plan, at, &draft->made);
}

/* What was rewritten before has its trampoline still, unless the code has changed. */
static struct trampoline *find_earlier(struct draft *draft)
{
    const struct trampoline *wanted = &draft->trampoline;
    for (struct trampoline *old = newest_with[draft->plan.callers[0].counter]; old;
         old = old->older)
        if (old->rewritten == wanted->rewritten &&
            are_equal(old->counters, wanted->counters, sizeof old->counters) &&
            place(draft, old->at) && old->rewrite.at == wanted->rewrite.at &&
            are_equal(old->rewrite.built, wanted->rewrite.built, sizeof old->rewrite.built) &&
            are_equal((const void *)old->at, draft->made.code, draft->made.size))
            return old;
    return NULL;
}

/* A direct call that lies across two cache lines can lead only to certain addresses. */
static int add(struct draft *draft)
{
    struct code_range module = image_extent(&draft->image);
    if (trampoline_count == MOST_TRAMPOLINES)
        return lack_room();
    uintptr_t near = areas_room_near(module);
    if (!place(draft, near) &&
        !(near && draft->plan.target && arch_make_trampoline(&draft->plan, near, &draft->made) &&
          place(draft, areas_room_in_stride(draft->plan.target, module))))
        return -ENOENT;
    int result = areas_store(draft->trampoline.at, &draft->made);
    if (result < 0)
        return result;
    struct trampoline **newest = &newest_with[draft->plan.callers[0].counter];
    draft->trampoline.older = *newest;
    trampolines[trampoline_count] = draft->trampoline;
    STORE(trampoline_count, trampoline_count + 1);
    STORE(*newest, &trampolines[trampoline_count - 1]);
    return 0;
}

static int rewrite(struct trampoline *trampoline, const struct image *image, bool is_changed)
{
    int result = writing_open(image, trampoline->rewrite.at, trampoline->rewrite.size);
    if (result < 0)
        return result;
    STORE(trampoline->is_in_use, true);
    arch_rewrite(&trampoline->rewrite, is_changed);
    STORE(trampoline->is_in_use, is_changed);
    return 0;
}

static int install(struct draft *draft, struct trampoline **installed)
{
    struct trampoline *earlier = find_earlier(draft);
    int result = earlier ? 0 : add(draft);
    if (result < 0)
        return result;
    *installed = earlier ? earlier : &trampolines[trampoline_count - 1];
    return rewrite(*installed, &draft->image, true);
}

/* False unless the call is direct, and its callee starts before that call of the hook. */
static bool read_site(struct draft *draft, uintptr_t site, const struct image *callees)
{
    struct arch_plan *plan = &draft->plan;
    if (!image_can_read(&draft->image, site - BRANCH_BYTES, BRANCH_BYTES) ||
        !(plan->target = arch_read_direct_call(site)))
        return false;
    plan->slot = call_site_slot_of(&draft->image, plan->target);
    plan->callee = plan->slot ? *(const uintptr_t *)plan->slot : plan->target;
    return plan->callee < plan->hook_return &&
           image_can_read(callees, plan->callee, plan->hook_return - plan->callee);
}

static const struct trampoline *starting_at(uintptr_t address)
{
    for (size_t i = areas_original(address) != address ? LOAD(trampoline_count) : 0; i-- > 0;)
        if (trampolines[i].at == address)
            return &trampolines[i];
    return NULL;
}

uintptr_t trampolines_original_target(uintptr_t address)
{
    const struct trampoline *trampoline = starting_at(address);
    return trampoline && trampoline->target ? trampoline->target : areas_original(address);
}

int trampolines_for_site(uintptr_t site, uintptr_t hook_return)
{
    struct draft draft;
    struct image image;
    const struct module *callees = read_callee(&draft, hook_return, &image);
    const struct module *callers = still_at(site - 1, &draft.image);
    if (!callees || !callers || !LOAD(callers->is_profiled))
        return -ENOENT;
    draft.trampoline.rewritten = callers;
    if (!read_site(&draft, site, &image)) {
        const struct trampoline *done = starting_at(draft.plan.target); /* by another thread */
        return done && arc_callee(&done->counters[0]->arc) == hook_return ? 0 : -ENOENT;
    }
    draft.trampoline.target = draft.plan.target;
    if (!is_hook_return(hook_return))
        return -ENOENT;
    if (!add_caller(&draft, site, callers, callees))
        return lack_room();
    return install(&draft, &(struct trampoline *){NULL});
}

int trampolines_for_entry(uintptr_t hook_return, const uintptr_t *callers, size_t count,
                          struct trampoline **entry)
{
    struct draft draft;
    const struct module *callees = read_callee(&draft, hook_return, &draft.image);
    if (!callees || !(draft.plan.hook = call_site_hook(hook_return)))
        return -ENOENT;
    draft.trampoline.rewritten = callees;
    for (size_t i = 0; i < count; i++)
        if (!add_caller(&draft, callers[i], modules_at(callers[i] - 1), callees))
            return lack_room();
    return install(&draft, entry);
}

/* Its library may have left without notice. */
int trampoline_undo(struct trampoline *trampoline)
{
    const struct arch_rewrite *change = &trampoline->rewrite;
    struct image image;
    if (modules_find(change->at, &image) == trampoline->rewritten &&
        image_can_read(&image, change->at, change->size) &&
        are_equal((const void *)change->at, change->changed, change->size))
        return rewrite(trampoline, &image, false);
    trampoline->is_in_use = false;
    return 0;
}

int trampolines_undo(bool (*is_meant)(const struct module *module, const void *context),
                     const void *context, size_t *count)
{
    int refusal = 0;
    size_t before = *count;
    for (size_t i = 0; i < trampoline_count; i++) {
        struct trampoline *trampoline = &trampolines[i];
        bool goes = !is_meant;
        for (size_t end = 0; trampoline->is_in_use && end < 2 * trampoline->counter_count; end++) {
            const struct module *module = trampoline->counters[end / 2]->ends[end % 2];
            goes = goes || (module && is_meant(module, context));
        }
        if (!goes || !trampoline->is_in_use)
            continue;
        int result = trampoline_undo(trampoline);
        refusal = result < 0 ? result : refusal;
        ++*count;
    }
    if (*count > before)
        writing_publish();
    return refusal;
}
