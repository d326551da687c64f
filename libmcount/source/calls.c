#include "libmcount/source/calls.h"

#include "libmcount/base/losses.h"
#include "libmcount/code/counters.h"

/* The tallies had no memory for some calls, which are still in the threads' tables. */
static bool some_stayed_behind;

/* One pass over arcs. */
struct pass {
    struct arc_visitor visitor;
    struct module *recent, *wanted;
    calls_reader *read;
    void *context;
};

static void visit_every_arc(struct pass *pass, void (*visit)(struct arc *, void *))
{
    pass->visitor.visit = visit;
    pass->visitor.context = pass;
    counters_visit(NULL, &pass->visitor);
    arc_table_visit(threads_common_calls(), &pass->visitor);
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        arc_table_visit(&thread->calls, &pass->visitor);
        arc_cache_visit(&thread->cache, &pass->visitor);
    }
}

static frame_id frame_of_caller(uintptr_t address)
{
    const struct module *module = modules_at(address);
    if (!module || code_range_holds(module->profiler_code, address - module->bias))
        return FRAME_NONE;
    return module_frame(module, address - module->bias);
}

/* An arc's new calls, by link-time address. */
struct calls {
    struct module *module; /* NULL if there are none, or no module can be found */
    struct gmon_count arc;
    bool is_entry, has_file;
};

static struct calls new_calls(struct pass *pass, const struct arc *arc)
{
    struct calls calls = {.arc.count = arc_untaken(arc)};
    if (calls.arc.count == 0)
        return calls;
    uintptr_t callee = arch_code_address(arc_callee(arc));
    if (!pass->recent || !module_holds(pass->recent, callee))
        pass->recent = modules_at(callee);
    /* At exit, a thread may still make calls in a library that has reported its unloading. */
    struct image image = {.bias = pass->recent ? pass->recent->bias : 0};
    calls.module = pass->recent ? pass->recent : modules_find(callee, &image);
    calls.has_file = calls.module || image.segments;
    if (!calls.module)
        return calls;
    /* The caller is moved back into its call instruction: if that is the function's last, the
     * return address itself is in the next function. */
    uintptr_t caller = arch_code_address(arc->caller) - 1;
    calls.is_entry = !code_range_holds(calls.module->code, caller - image.bias);
    calls.arc.from = calls.is_entry ? frame_of_caller(caller) : caller - image.bias;
    calls.arc.to = callee - image.bias;
    return calls;
}

static void take(struct arc *arc, void *context)
{
    struct pass *pass = context;
    struct calls calls = new_calls(pass, arc);
    struct module *module = calls.module;
    if (calls.arc.count == 0)
        return;
    if (!module) {
        losses_add(calls.has_file ? LOSS_CALLS_NO_MEMORY : LOSS_CALLS_NO_MODULE, calls.arc.count);
    } else {
        module->is_profiled = true;
        module->is_saved = false;
        if (!tally_add(calls.is_entry ? &module->entries : &module->calls, calls.arc.from,
                       calls.arc.to, calls.arc.count)) {
            some_stayed_behind = true;
            pass->visitor.drains = false;
            return;
        }
    }
    FETCH_ADD(arc->taken, calls.arc.count);
}

bool calls_exist_in(const struct module *module)
{
    return module->calls.length > 0 || module->entries.length > 0 || some_stayed_behind;
}

static bool collect(enum purpose purpose)
{
    some_stayed_behind = false;
    visit_every_arc(&(struct pass){.visitor.drains = purpose == PURPOSE_LAST}, take);
    const struct module *module = modules_executable();
    while (module && !calls_exist_in(module))
        module = module->next;
    return module;
}

static void read_what_stayed(struct arc *arc, void *context)
{
    struct pass *pass = context;
    struct calls calls = new_calls(pass, arc);
    if (calls.module == pass->wanted)
        pass->read(calls.module, &calls.arc, calls.is_entry, pass->context);
}

/* Sorting merges duplicates. A checkpoint may have some, so it sorts only if many arcs are new. */
static const struct tally *in_order(struct tally *tally, const struct window *window)
{
    if (window->purpose != PURPOSE_CHECKPOINT || tally->length > tally->sorted / 2 * 3)
        tally_sort(tally);
    return tally;
}

void calls_read(const struct window *window, struct module *module, calls_reader *read,
                void *context)
{
    const struct tally *calls = in_order(&module->calls, window);
    for (size_t i = 0; i < calls->length; i++)
        read(module, &calls->entries[i], false, context);
    const struct tally *entries = in_order(&module->entries, window);
    for (size_t i = 0; i < entries->length; i++)
        read(module, &entries->entries[i], true, context);
    /* A commit cannot forget arcs that are in no tally, so a rotation leaves them for later. */
    if (some_stayed_behind && module->is_profiled && window->purpose != PURPOSE_ROTATE)
        visit_every_arc(&(struct pass){.wanted = module, .read = read, .context = context},
                        read_what_stayed);
}

static void give_sample(const struct module *module, const struct gmon_count *arc, bool is_entry,
                        void *context)
{
    const struct sample_visitor *visitor = context;
    frame_id frames[] = {module_frame(module, arc->to),
                         is_entry ? (frame_id)arc->from : module_frame(module, arc->from)};
    visitor->visit(&(struct sample){stack_of_frames(frames, frames[1] ? 2 : 1), &arc->count, NULL},
                   visitor->context);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    for (struct module *module = modules_executable(); module; module = module->next)
        calls_read(window, module, give_sample, (void *)visitor);
}

static void commit(const struct window *window)
{
    (void)window;
    for (struct module *module = modules_executable(); module; module = module->next) {
        tally_clear(&module->calls);
        tally_clear(&module->entries);
        module->is_saved = false;
    }
}

static uint64_t skip(struct arc *arc)
{
    uint64_t count = arc_untaken(arc);
    FETCH_ADD(arc->taken, count);
    return count;
}

static void forget(struct arc *arc, void *context)
{
    (void)context;
    skip(arc);
}

static void reset(void)
{
    if (some_stayed_behind)
        visit_every_arc(&(struct pass){0}, forget);
}

static void after_fork(void)
{
    for (struct module *module = modules_executable(); module; module = module->next) {
        module->calls = module->entries = (struct tally){0};
        module->arcs = (struct arc_list){0};
    }
}

static void retire(struct arc *arc, void *context)
{
    const struct pass *pass = context;
    uint64_t ends = (module_holds(pass->wanted, arc_callee(arc)) ? ARC_CALLEE_KNOWN : 0) |
                    (module_holds(pass->wanted, arc->caller - 1) ? ARC_CALLER_KNOWN : 0);
    if (!ends)
        return;
    __atomic_fetch_and(&arc->taken, ~(ends | ARC_NEEDS_ENTRY), __ATOMIC_SEQ_CST);
    arc_close(arc);
    take(arc, context);
    if ((ends & ARC_CALLEE_KNOWN) && some_stayed_behind)
        losses_add(LOSS_CALLS_NO_MEMORY, skip(arc));
}

void calls_retire(struct module *module)
{
    struct pass pass = {.visitor = {retire, &pass, false}, .wanted = module};
    counters_visit(module, &pass.visitor);
    if (!arc_list_empty(&module->arcs, &pass.visitor))
        visit_every_arc(&pass, retire);
    /* Merges duplicates, which would pile up for a plugin that is loaded again and again. */
    tally_sort(&module->calls);
    tally_sort(&module->entries);
}

const struct source calls_source = {
    .type_count = 1,
    .types = {TYPE_CALLS},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .forget_thread = counters_forget,
    .attach_thread = counters_attach,
    .reset = reset,
};
