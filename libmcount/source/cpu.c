#include "libmcount/source/cpu.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"

enum { SCALE_BITS = 24, SCALE_OF_ONE = 1 << SCALE_BITS };

/* Threads are dealt out over these, so that many threads do not crowd one. */
static struct shared_stacks tables[8];
static struct shared_events timed;

/* Since the last commit, and the part of that which was collected. */
static struct {
    _Alignas(8) uint64_t samples, own_ns, threads_ns;
} counted, collected;

static uint64_t pending_ns;   /* that threads had used between the ticks since their last samples */
static uint64_t sampled_ns;   /* in what was collected */
static int64_t carried_ns;    /* that earlier files lack; negative if they have too much */
static int64_t widest_gap_ns; /* between the clock and the samples, in any live window so far */
static bool is_child;
static bool has_clock; /* a sandbox may forbid it, and then the samples are all that we know */

static bool start(const struct settings *settings)
{
    bool has_table = shared_stacks_open(&tables[0]);
    if (has_table && settings->timeline && !shared_events_start(&timed))
        message("ignoring MCOUNT_TIMELINE for samples: out of memory");
    return has_table;
}

/* A table that is busy is passed over for the next. All CPUs tick at once, so on a large machine
 * every table can be busy; but each holder has signals blocked and waits for nothing. */
static struct shared_stacks *enter_table(uint32_t thread)
{
    for (uint32_t i = 0; i < COUNT_OF(tables); i++)
        if (lock_try(&tables[(thread - 1 + i) % COUNT_OF(tables)].lock))
            return &tables[(thread - 1 + i) % COUNT_OF(tables)];
    struct shared_stacks *own = &tables[(thread - 1) % COUNT_OF(tables)];
    lock_enter(&own->lock);
    return own;
}

static void add_to_table(const struct stack *stack, uint64_t ns)
{
    struct shared_stacks *stacks = enter_table(stack->thread);
    if (!shared_stacks_open(stacks) && stacks != tables) { /* the first has had memory all along */
        lock_leave(&stacks->lock);
        stacks = tables;
        lock_enter(&stacks->lock);
    }
    shared_stacks_add_held(stacks, stack, ns);
    lock_leave(&stacks->lock);
}

static void add_stack(const struct stack *stack, void *argument)
{
    uint64_t ns = *(const uint64_t *)argument;
    waits_note_run(stack);
    if (!timed.buffer.bytes || !shared_events_add_sample(&timed, stack, ns, events_now()))
        add_to_table(stack, ns);
}

void cpu_add_missed(uint64_t ns)
{
    FETCH_ADD(counted.threads_ns, ns);
}

void cpu_add_own(uint64_t ns)
{
    FETCH_ADD(counted.own_ns, ns);
    add_to_table(&(struct stack){&(frame_id){FRAME_PROFILER}, 1, 0}, ns);
}

/* A thread's histogram is a table of arcs from a module to a link-time address in it. Time in a
 * library without the hook has no place in any gmon.out. */
static void add_to_histogram(struct thread *thread, uintptr_t pc, uint64_t ns)
{
    const struct module *module = modules_at(pc);
    uintptr_t address = module ? pc - LOAD(module->bias) : 0;
    if (!module || !code_range_holds(module->code, address) ||
        (!LOAD(module->is_profiled) && module != modules_executable()))
        return;
    struct arc *bin = arc_table_intern(&thread->samples, (uintptr_t)module, address);
    if (bin)
        FETCH_ADD(bin->count, cpu_timer_units(&thread->timer, ns));
    else
        losses_add(LOSS_NS_NO_MEMORY, ns);
}

void cpu_add_sample(struct thread *thread, const ucontext_t *interrupted,
                    struct signal_weight weight)
{
    uint64_t ns = weight.ns;
    FETCH_ADD(counted.samples, weight.samples);
    FETCH_ADD(counted.threads_ns, ns);
    if (stack_context_own && ns > 0)
        backtrace_of_signal(interrupted, add_stack, &ns);
    else if (stacks_are_on() && ns > 0)
        losses_add(LOSS_STACKS_NO_MEMORY, 1);
    add_to_histogram(thread, arch_interrupted_pc(interrupted), ns);
}

static void take_bin(struct arc *bin, void *unused)
{
    (void)unused;
    struct module *module = (struct module *)bin->caller;
    uint64_t units = arc_untaken(bin);
    if (units == 0)
        return;
    module->is_saved = false;
    if (!tally_add(&module->samples, 0, arc_callee(bin), units))
        losses_add(LOSS_NS_NO_MEMORY, timers_ns_of_units(units));
    bin->taken += units;
}

static uint64_t scaled(uint64_t ns, uint64_t scale)
{
    return (ns >> SCALE_BITS) * scale + (ns % SCALE_OF_ONE * scale >> SCALE_BITS);
}

static void give(const struct sample_visitor *visitor, struct stack stack, uint64_t ns,
                 const struct event *event, uint64_t scale)
{
    ns = scaled(ns, scale);
    visitor->visit(&(struct sample){stack, &ns, event, NULL}, visitor->context);
}

static void visit_scaled(const struct sample_visitor *visitor, uint64_t scale)
{
    /* With no stacks, the histograms still say where the time went in the profiled files. */
    for (struct module *module = modules_executable(); module; module = module->next) {
        tally_sort(&module->samples);
        for (size_t i = 0; !stacks_are_on() && i < module->samples.length; i++) {
            const struct gmon_count *bin = &module->samples.entries[i];
            frame_id frames[] = {module_frame(module, bin->to), FRAME_TRUNCATED};
            give(visitor, (struct stack){frames, COUNT_OF(frames), 0},
                 timers_ns_of_units(bin->count), NULL, scale);
        }
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct stack_entry *entry = NULL;
             (entry = shared_stacks_next_copied(&tables[i], entry));)
            give(visitor, stack_of_entry(entry), entry->weights.of[0], NULL, scale);
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(&timed, &position));)
        give(visitor, stack_of_event(event), event->amount_ns, event, scale);
}

static void add_up(const struct sample *sample, void *total)
{
    *(uint64_t *)total += sample->values[0];
}

static bool collect(enum purpose purpose)
{
    (void)purpose;
    collected.samples = LOAD(counted.samples);
    collected.own_ns = LOAD(counted.own_ns);
    collected.threads_ns = LOAD(counted.threads_ns);
    pending_ns = 0;
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        arc_table_visit(&thread->samples, &(struct arc_visitor){.visit = take_bin});
        pending_ns += cpu_timer_unsampled(&thread->timer).missed_ns;
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_copy(&tables[i]);
    shared_events_copy(&timed);
    has_clock = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID) > 0;
    sampled_ns = 0;
    visit_scaled(&(struct sample_visitor){add_up, &sampled_ns}, SCALE_OF_ONE);
    return sampled_ns > 0;
}

/* `part` is less than 2^(64 - SCALE_BITS) times `all`. */
static uint64_t scale_between(uint64_t part, uint64_t all)
{
    for (; part >> (64 - SCALE_BITS); all >>= 1)
        part >>= 1;
    return (part << SCALE_BITS) / (all ? all : 1);
}

/* How many signals the samples may be behind the process's clock, or ahead of it. Each thread adds
 * one, and on a busy machine a thread can miss several ticks in a row. */
enum { MOST_SIGNALS_CARRIED = 32 };

struct weighing {
    uint64_t scale, unknown_ns;
    int64_t carried_ns;
};

/* Time that the next samples will stand for is not yet unknown. */
static uint64_t unknown_so_far(const struct window *window)
{
    int64_t gap = (int64_t)(window->cpu_ns - sampled_ns - 2 * timers_step_ns());
    widest_gap_ns = gap > widest_gap_ns ? gap : widest_gap_ns;
    return (uint64_t)widest_gap_ns;
}

/* A thread's first sample also stands for the time after its last, so the samples can miss the
 * process's clock by a little either way. A rotation leaves that to the next file, whose samples
 * will make up for it. Other files spread it over their samples, and call any more unknown. But a
 * child that has a file only because a tick met it also stands for the children that none met. */
static struct weighing weigh(const struct window *window)
{
    int64_t used = (int64_t)window->cpu_ns + carried_ns;
    int64_t gap = used - (int64_t)sampled_ns;
    if (timers_hz() == 0 || !has_clock)
        return (struct weighing){SCALE_OF_ONE, 0, 0};
    if (window->is_live)
        return (struct weighing){SCALE_OF_ONE, unknown_so_far(window), 0};
    if (window->purpose == PURPOSE_ROTATE &&
        (uint64_t)__builtin_llabs(gap) <= MOST_SIGNALS_CARRIED * timers_step_ns())
        return (struct weighing){SCALE_OF_ONE, 0, gap};
    if (gap > (sampled_ns > 0 ? (int64_t)timers_step_ns() : 0))
        return (struct weighing){SCALE_OF_ONE, (uint64_t)gap, 0};
    if (is_child && window->sources_with_data == 1)
        return (struct weighing){SCALE_OF_ONE, 0, 0};
    return (struct weighing){scale_between(used > 0 ? (uint64_t)used : 0, sampled_ns), 0, 0};
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    static const frame_id unknown = FRAME_UNKNOWN;
    struct weighing weighing = weigh(window);
    if (weighing.unknown_ns > 0)
        give(visitor, (struct stack){&unknown, 1, 0}, weighing.unknown_ns, NULL, SCALE_OF_ONE);
    visit_scaled(visitor, weighing.scale);
}

struct sampling cpu_sampling(const struct window *window)
{
    uint64_t ns = sampled_ns > collected.own_ns ? sampled_ns - collected.own_ns : 0;
    /* A paused thread's timer is off, and what it has used since was not to be sampled. */
    uint64_t pending = pending_ns < window->cpu_ns ? pending_ns : window->cpu_ns;
    uint64_t step = timers_step_ns();
    return (struct sampling){collected.samples, (collected.threads_ns + pending + step / 2) / step,
                             scaled(ns, weigh(window).scale)};
}

static void commit(const struct window *window)
{
    FETCH_ADD(counted.samples, -collected.samples);
    FETCH_ADD(counted.own_ns, -collected.own_ns);
    FETCH_ADD(counted.threads_ns, -collected.threads_ns);
    carried_ns = weigh(window).carried_ns;
    widest_gap_ns = 0;
    for (struct module *module = modules_executable(); module; module = module->next)
        tally_clear(&module->samples);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_forget_copied(&tables[i], 1);
    shared_events_forget_copied(&timed);
}

static void reset(void)
{
    carried_ns = 0;
}

static void after_fork(void)
{
    is_child = true;
    counted.samples = counted.own_ns = counted.threads_ns = 0;
    carried_ns = widest_gap_ns = 0;
    for (struct module *module = modules_executable(); module; module = module->next)
        module->samples = (struct tally){0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_after_fork(&tables[i]);
    shared_events_after_fork(&timed);
}

const struct source cpu_source = {
    .type_count = 1,
    .types = {TYPE_CPU},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
    .reset = reset,
};
