#include "libmcount/record/snapshot.h"

#include "libmcount/base/losses.h"
#include "libmcount/record/sampler.h"

static struct lock lock;
static bool calls_stayed_behind;

/* Takes a module's arcs. That of an entry has a frame for its caller. */
struct arc_reader {
    void (*read)(const struct module *module, const struct gmon_count *arc, bool is_entry,
                 void *context);
    void *context;
};

/* One pass over the threads' tables. */
struct pass {
    struct arc_visitor visitor;
    struct placement *recent;
    const struct module *module;
    const struct arc_reader *reader;
};

void snapshot_lock(void)
{
    lock_take(&lock);
}

void snapshot_unlock(void)
{
    lock_release(&lock);
}

static void visit_calls(struct pass *pass, void (*visit)(struct arc *, void *))
{
    pass->visitor.visit = visit;
    pass->visitor.context = pass;
    arc_table_visit(&threads_common_store()->table, &pass->visitor);
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        arc_table_visit(&thread->calls.table, &pass->visitor);
        arc_cache_visit(&thread->cache, &pass->visitor);
    }
}

static void visit_samples(struct pass *pass, void (*visit)(struct arc *, void *))
{
    pass->visitor.visit = visit;
    pass->visitor.context = pass;
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        arc_table_visit(&thread->samples.table, &pass->visitor);
}

static uint64_t untaken(const struct arc *arc)
{
    return LOAD(arc->count) - arc->taken;
}

static struct placement *placement_at(struct pass *pass, uintptr_t address)
{
    if (!pass->recent || !placement_holds(pass->recent, address))
        pass->recent = modules_at(address);
    return pass->recent;
}

/* The caller is moved back into its call instruction: if that is the function's last, the return
 * address itself is in the next function. */
static struct gmon_count at_link_time(const struct placement *placement, const struct arc *arc,
                                      uint64_t count, bool *is_entry)
{
    uintptr_t to = arch_code_address(arc_callee(arc)) - placement->bias;
    uintptr_t caller = arch_code_address(arc->caller) - 1;
    *is_entry = !placement_holds(placement, caller);
    return (struct gmon_count){*is_entry ? mappings_recall(caller) : caller - placement->bias, to,
                               count};
}

static void take_calls(struct arc *arc, void *context)
{
    struct pass *pass = context;
    uint64_t count = untaken(arc);
    if (count == 0)
        return;
    /* The hook has not met a library that was loaded where an earlier one left the same arcs. */
    struct image image;
    struct placement *placement = placement_at(pass, arc_callee(arc));
    bool has_file = placement || mappings_find_image(arc_callee(arc), &image);
    if (!placement && has_file)
        placement = modules_place(&image);

    if (placement) {
        bool is_entry;
        struct gmon_count calls = at_link_time(placement, arc, count, &is_entry);
        struct module *module = placement->module;
        module->profiled = true;
        if (!tally_add(is_entry ? &module->entries : &module->calls, calls.from, calls.to, count)) {
            calls_stayed_behind = true;
            pass->visitor.drains = false;
            return;
        }
    } else {
        losses_add(has_file ? LOSS_CALLS_NO_MEMORY : LOSS_CALLS_NO_MODULE, count);
    }
    arc->taken += count;
}

/* Time in a file without the hook has no place in any gmon.out. */
static void take_time(struct arc *sample, void *context)
{
    uint64_t units = untaken(sample);
    struct placement *placement = units ? placement_at(context, arc_callee(sample)) : NULL;
    if (placement &&
        !tally_add(&placement->module->samples, 0, arc_callee(sample) - placement->bias, units))
        losses_add(LOSS_NS_NO_MEMORY, timers_ns_of_units(units));
    sample->taken += units;
}

static void collect(bool drains)
{
    struct pass pass = {.visitor.drains = drains};
    calls_stayed_behind = false;
    visit_calls(&pass, take_calls);
    visit_samples(&pass, take_time);
}

void snapshot_collect(void)
{
    collect(false);
}

void snapshot_collect_time(void)
{
    visit_samples(&(struct pass){0}, take_time);
}

void snapshot_collect_last(void)
{
    collect(true);
}

bool snapshot_has_calls(const struct module *module)
{
    return module->calls.length > 0 || module->entries.length > 0 || calls_stayed_behind;
}

bool snapshot_is_empty(const struct module *module)
{
    return module->samples.length == 0 && !snapshot_has_calls(module);
}

static void read_uncollected(struct arc *arc, void *context)
{
    struct pass *pass = context;
    uint64_t count = untaken(arc);
    const struct placement *placement = count ? placement_at(pass, arc_callee(arc)) : NULL;
    if (placement && placement->module == pass->module) {
        bool is_entry;
        struct gmon_count calls = at_link_time(placement, arc, count, &is_entry);
        pass->reader->read(pass->module, &calls, is_entry, pass->reader->context);
    }
}

static void read_arcs(struct module *module, const struct arc_reader *reader, bool with_uncollected)
{
    tally_sort(&module->calls);
    for (size_t i = 0; i < module->calls.length; i++)
        reader->read(module, &module->calls.entries[i], false, reader->context);
    tally_sort(&module->entries);
    for (size_t i = 0; i < module->entries.length; i++)
        reader->read(module, &module->entries.entries[i], true, reader->context);
    if (with_uncollected && calls_stayed_behind)
        visit_calls(&(struct pass){.module = module, .reader = reader}, read_uncollected);
}

static void write_arc(const struct module *module, const struct gmon_count *arc, bool is_entry,
                      void *writer)
{
    uintptr_t outside = module->outside ? module->outside : arc->to;
    gmon_write_arc(writer,
                   &(struct gmon_count){is_entry ? outside : arc->from, arc->to, arc->count});
}

void snapshot_write(struct module *module, struct gmon_writer *writer, bool with_uncollected)
{
    tally_sort(&module->samples);
    gmon_write_histogram(writer, &(struct gmon_histogram){module->code.low, module->code.high,
                                                          sampler_rate(), module->samples.entries,
                                                          module->samples.length});
    read_arcs(module, &(struct arc_reader){write_arc, writer}, with_uncollected);
}

struct frame_reader {
    snapshot_arc_visitor *visit;
    void *context;
};

static void give_frames(const struct module *module, const struct gmon_count *arc, bool is_entry,
                        void *context)
{
    const struct frame_reader *reader = context;
    const struct mapping *mapping = module->mapping;
    if (mapping)
        reader->visit(mapping_frame(mapping, arc->to),
                      is_entry ? (frame_id)arc->from : mapping_frame(mapping, arc->from),
                      arc->count, reader->context);
    else
        reader->visit(FRAME_UNKNOWN, FRAME_NONE, arc->count, reader->context);
}

void snapshot_visit_arcs(snapshot_arc_visitor *visit, void *context, bool with_uncollected)
{
    struct arc_reader reader = {give_frames, &(struct frame_reader){visit, context}};
    for (struct module *module = modules_executable(); module; module = module->next)
        read_arcs(module, &reader, with_uncollected);
}

void snapshot_forget(struct module *module)
{
    tally_clear(&module->calls);
    tally_clear(&module->entries);
    tally_clear(&module->samples);
}

void snapshot_forget_all(void)
{
    for (struct module *module = modules_executable(); module; module = module->next)
        snapshot_forget(module);
}

static void skip(struct arc *arc, void *context)
{
    (void)context;
    arc->taken += untaken(arc);
}

void snapshot_reset(void)
{
    snapshot_collect(); /* so that every module whose hook has run is known to be profiled */
    if (calls_stayed_behind)
        visit_calls(&(struct pass){0}, skip);
    calls_stayed_behind = false;
    snapshot_forget_all();
    losses_clear();
}

static void lose_calls(struct arc *arc, void *context)
{
    const struct pass *pass = context;
    if (placement_holds(pass->recent, arc_callee(arc))) {
        losses_add(LOSS_CALLS_NO_MEMORY, untaken(arc));
        skip(arc, NULL);
    }
}

void snapshot_retire(struct placement *placement)
{
    if (calls_stayed_behind)
        visit_calls(&(struct pass){.recent = placement}, lose_calls);
    modules_unplace(placement);
}

void snapshot_restart(void)
{
    calls_stayed_behind = false;
    for (struct module *module = modules_executable(); module; module = module->next) {
        module->calls = module->entries = module->samples = (struct tally){0};
        module->written = false;
    }
}
