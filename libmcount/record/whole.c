#include "libmcount/record/whole.h"

#include "libmcount/base/message.h"
#include "libmcount/record/backtrace.h"
#include "libmcount/record/heap.h"
#include "libmcount/record/meter.h"
#include "libmcount/record/sampler.h"
#include "libmcount/record/snapshot.h"
#include "libmcount/record/stacks.h"
#include "libmcount/record/timeline.h"

enum { SCALE_BITS = 24 };

static struct whole whole;
static bool is_child;

struct visitor {
    void (*visit)(const struct whole_sample *sample, void *context);
    void *context;
    uint64_t scale; /* of CPU time; 1 << SCALE_BITS leaves it as it is */
};

void whole_start(const struct settings *settings)
{
    whole.start_ns = timeline_now();
    meter_follow_gate();
    if (!settings->pprof[0])
        return;
    ledgers_start(settings->stacks, settings->depth);
    heap_configure(settings->alloc_bytes);
    if (!ledger_open(stacks_ledgers()) || !backtraces_start()) {
        message("no stacks will be recorded: out of memory; see MCOUNT_STACKS and MCOUNT_DEPTH");
        return;
    }
    tracers_start(settings->depth);
    if (settings->timeline && !timeline_start())
        message("ignoring MCOUNT_TIMELINE: out of memory");
}

static uint64_t scaled(uint64_t ns, uint64_t scale)
{
    return (ns >> SCALE_BITS) * scale + (ns % (1 << SCALE_BITS) * scale >> SCALE_BITS);
}

static void visit_time(const struct visitor *visitor, struct stack stack, uint64_t ns,
                       const struct event *event)
{
    struct whole_sample sample = {stack, {[VALUE_CPU] = scaled(ns, visitor->scale)}, event};
    visitor->visit(&sample, visitor->context);
}

static void visit_event(const struct event *event, void *visitor)
{
    visit_time(visitor, (struct stack){event->frames, event->depth, event->thread},
               event->kind == EVENT_SAMPLE ? event->amount_ns : 0, event);
}

/* With no stacks, the histograms still say where the time went in the profiled files. */
static void visit_histograms(const struct visitor *visitor)
{
    for (struct module *module = modules_executable(); module; module = module->next) {
        tally_sort(&module->samples);
        for (size_t i = 0; module->mapping && i < module->samples.length; i++) {
            const struct gmon_count *bin = &module->samples.entries[i];
            frame_id frames[] = {mapping_frame(module->mapping, bin->to), FRAME_TRUNCATED};
            visit_time(visitor, (struct stack){frames, COUNT_OF(frames), 0},
                       timers_ns_of_units(bin->count), NULL);
        }
    }
}

static void visit_samples(struct visitor *visitor)
{
    if (!tracers_are_on())
        visit_histograms(visitor);
    for (size_t i = 0; i < STACKS_LEDGERS; i++)
        for (const struct stack_entry *entry = NULL;
             (entry = ledger_next_copied(&stacks_ledgers()[i], entry));)
            visit_time(visitor, stack_of_entry(entry), entry->weights.of[0], NULL);
    timeline_visit_copied(visit_event, visitor);
}

static void add_up(const struct whole_sample *sample, void *total)
{
    *(uint64_t *)total += sample->values[VALUE_CPU];
}

const struct whole *whole_collect(void)
{
    whole.cpu_ns = meter_read_ns();
    for (size_t i = 0; i < STACKS_LEDGERS; i++)
        ledger_copy(&stacks_ledgers()[i]);
    ledger_copy(heap_ledger());
    timeline_copy();
    losses_copy(&whole.losses);
    whole.has_heap = heap_is_on();
    whole.end_ns = timeline_now();
    whole.sampled_ns = 0;
    visit_samples(&(struct visitor){add_up, &whole.sampled_ns, 1 << SCALE_BITS});
    return &whole;
}

static void visit_arc(frame_id callee, frame_id caller, uint64_t count, void *context)
{
    const struct visitor *visitor = context;
    frame_id frames[] = {callee, caller};
    struct whole_sample sample = {{frames, caller ? 2 : 1, 0}, {[VALUE_CALLS] = count}, NULL};
    visitor->visit(&sample, visitor->context);
}

static void visit_heap(const struct visitor *visitor)
{
    for (const struct stack_entry *entry = NULL;
         (entry = ledger_next_copied(heap_ledger(), entry));) {
        struct whole_sample sample = {.stack = stack_of_entry(entry)};
        for (size_t i = 0; i < HEAP_WEIGHTS; i++)
            sample.values[VALUE_FIRST_OF_HEAP + i] = entry->weights.of[i];
        visitor->visit(&sample, visitor->context);
    }
}

static void note_marker(const struct event *event, void *has_none)
{
    *(bool *)has_none &= event->kind == EVENT_SAMPLE;
}

static bool has_only_samples(void)
{
    bool has_none = !ledger_next_copied(heap_ledger(), NULL);
    timeline_visit_copied(note_marker, &has_none);
    for (const struct module *module = modules_executable(); module; module = module->next)
        has_none &= !snapshot_has_calls(module);
    return has_none;
}

/* `part` is less than 2^(64 - SCALE_BITS) times `all`. */
static uint64_t scale_between(uint64_t part, uint64_t all)
{
    for (; part >> (64 - SCALE_BITS); all >>= 1)
        part >>= 1;
    return (part << SCALE_BITS) / (all ? all : 1);
}

/* A thread's first sample also stands for the time after its last, so the samples can miss the
 * process's clock by a signal either way. That much is spread over them; more is unknown. But
 * a child that has a file only because a tick met it also stands for the children that none met. */
void whole_visit(void (*visit)(const struct whole_sample *sample, void *context), void *context,
                 bool with_uncollected)
{
    static const frame_id unknown = FRAME_UNKNOWN;
    struct visitor visitor = {visit, context, 1 << SCALE_BITS};
    uint64_t leeway = whole.sampled_ns > 0 ? timers_step_ns() : 0;
    if (sampler_is_on() && whole.cpu_ns > whole.sampled_ns + leeway)
        visit_time(&visitor, (struct stack){&unknown, 1, 0}, whole.cpu_ns - whole.sampled_ns, NULL);
    else if (!is_child || !has_only_samples())
        visitor.scale = scale_between(whole.cpu_ns, whole.sampled_ns);
    visit_samples(&visitor);
    snapshot_visit_arcs(visit_arc, &visitor, with_uncollected);
    visit_heap(&visitor);
}

bool whole_is_empty(void)
{
    return whole.sampled_ns == 0 && whole.losses.amounts[LOSS_NS_UNSEEN_CHILD] == 0 &&
           has_only_samples();
}

void whole_forget(bool was_written)
{
    meter_forget(whole.cpu_ns);
    for (size_t i = 0; i < STACKS_LEDGERS; i++)
        ledger_forget_copied(&stacks_ledgers()[i], 1);
    ledger_forget_copied(heap_ledger(), HEAP_LIVE_OBJECTS);
    timeline_forget_copied();
    if (was_written)
        losses_forget(&whole.losses);
    else if (tracers_are_on())
        losses_add(LOSS_NS_ROTATED, whole.cpu_ns);
    whole.start_ns = whole.end_ns;
}

void whole_reset(void)
{
    meter_forget(meter_read_ns());
    for (size_t i = 0; i < STACKS_LEDGERS; i++)
        ledger_clear(&stacks_ledgers()[i]);
    heap_clear();
    timeline_copy();
    timeline_forget_copied();
    whole.start_ns = timeline_now();
}

void whole_restart(void)
{
    is_child = true;
    meter_restart();
    tracers_restart();
    for (size_t i = 0; i < STACKS_LEDGERS; i++)
        ledger_restart(&stacks_ledgers()[i]);
    heap_restart();
    timeline_restart();
    whole.start_ns = timeline_now();
}
