#include "libmcount/source/cpu.h"

#include "libmcount/base/losses.h"
#include "libmcount/clock/settlement.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"

/* What a thread costs outside its samples: the kernel's start and end of it, and our attaching. */
#define THREAD_COST_NS (200 * NS_PER_US)

enum { WEIGHT_USER, WEIGHT_KERNEL, CPU_WEIGHTS };

/* Threads are spread over several tables, to keep contention for their locks low. */
static struct shared_stacks tables[8];
static struct shared_events timed;

/* Since the last commit, and the part of that which was collected. */
static struct {
    _Alignas(8) uint64_t samples, expected_ns, own_ns;
    struct statistics statistics;
} counted, collected;

static struct spending loading; /* until the first commit */

/* At the last collecting. */
static struct cpu_time sampled;
static struct unplaced unplaced;
static struct backlog backlog; /* of all threads */
static int64_t pending_kernel_ns;
static bool has_clock; /* a sandbox may forbid it, and then the samples are all that we know */

static int64_t carried_ns;     /* that earlier files lack; negative if they have too much */
static uint64_t widest_gap_ns; /* between the clock and the samples, in any live window so far */
static bool is_child;

static bool start(const struct settings *settings)
{
    bool has_table = shared_stacks_open(&tables[0]);
    if (has_table && settings->timeline)
        shared_events_start(&timed, "samples");
    return has_table;
}

/* Takes the first free table. All CPUs tick at once, so on a large machine every table can be
 * locked. Waiting is then safe, since each holder has signals blocked and waits for nothing. */
static struct shared_stacks *enter_table(uint32_t thread)
{
    for (uint32_t i = 0; i < COUNT_OF(tables); i++)
        if (lock_try(&tables[(thread - 1 + i) % COUNT_OF(tables)].lock))
            return &tables[(thread - 1 + i) % COUNT_OF(tables)];
    struct shared_stacks *own = &tables[(thread - 1) % COUNT_OF(tables)];
    lock_enter(&own->lock);
    return own;
}

static void add_to_table(const struct stack *stack, uint64_t ns, uint64_t kernel_ns)
{
    struct shared_stacks *stacks = enter_table(stack->thread);
    if (!shared_stacks_open(stacks) && stacks != tables) { /* the first has had memory all along */
        lock_leave(&stacks->lock);
        stacks = tables;
        lock_enter(&stacks->lock);
    }
    shared_stacks_add_locked(
        stacks, stack,
        &(struct weights){{[WEIGHT_USER] = ns - kernel_ns, [WEIGHT_KERNEL] = kernel_ns}});
    lock_leave(&stacks->lock);
}

static void add_stack(const struct stack *stack, void *argument)
{
    const struct weight *weight = argument;
    SOURCES_CALL(sample_thread, thread_current(), stack, weight->ns);
    if (!timed.buffer.bytes ||
        !shared_events_add_sample(&timed, stack, weight->ns, weight->kernel_ns, events_now()))
        add_to_table(stack, weight->ns, weight->kernel_ns);
    if (weight->missed_kernel_ns > 0)
        add_to_table(&(struct stack){&(frame_id){FRAME_KERNEL}, 1, stack->thread, stack->tags},
                     weight->missed_kernel_ns, weight->missed_kernel_ns);
}

void cpu_add_statistic(enum statistic statistic, uint64_t amount)
{
    if (amount > 0)
        FETCH_ADD(counted.statistics.of[statistic], amount);
}

void cpu_add_own(uint64_t ns)
{
    FETCH_ADD(counted.own_ns, ns);
}

void cpu_add_loading(struct spending new_loading)
{
    loading = new_loading;
}

void cpu_add_sample(struct thread *thread, const ucontext_t *interrupted,
                    const struct weight *weight)
{
    uint64_t us = weight->ns / NS_PER_US;
    FETCH_ADD(counted.samples, weight->samples);
    FETCH_ADD(counted.expected_ns,
              weight->is_by_tick ? weight->ns : weight->samples * grain_step_ns(clocks_grain()));
    cpu_add_statistic(STAT_TICK_SAMPLES, weight->is_by_tick ? weight->samples : 0);
    cpu_add_statistic(STAT_SQUARED_WEIGHT, us * (us / greatest(weight->samples, 1)));
    if (weight->ns + weight->missed_kernel_ns == 0)
        return;
    if (stack_context_own)
        backtrace_of_signal(interrupted, add_stack, (void *)weight);
    else if (stacks_are_on())
        losses_add(LOSS_STACKS_NO_MEMORY, 1);
    histogram_add(thread, interrupted, weight);
}

struct giver {
    const struct sample_visitor *visitor;
    uint64_t user_scale, kernel_scale;
};

static void give(const struct giver *giver, struct stack stack, struct cpu_time time,
                 const struct event *event)
{
    uint64_t kernel_ns = scaled(time.kernel_ns, giver->kernel_scale);
    uint64_t values[] = {scaled(time.user_ns, giver->user_scale) + kernel_ns, kernel_ns};
    if (values[0] > 0)
        giver->visitor->visit(&(struct sample){stack, values, event}, giver->visitor->context);
}

static void give_frame(const struct giver *giver, frame_id frame, struct cpu_time time)
{
    give(giver, stack_of_frames(&frame, 1), time, NULL);
}

/* With no stacks, the histograms still say where the time went in the profiled files. */
static void give_histograms(const struct giver *giver)
{
    for (const struct module *module = modules_executable(); module; module = module->next) {
        for (size_t i = 0; i < module->samples.length; i++) {
            const struct gmon_count *bin = &module->samples.entries[i];
            frame_id frames[] = {module_frame(module, bin->to), FRAME_TRUNCATED};
            give(giver, stack_of_frames(frames, COUNT_OF(frames)),
                 (struct cpu_time){bin->from == BIN_USER ? bin->count : 0,
                                   bin->from == BIN_KERNEL ? bin->count : 0},
                 NULL);
        }
    }
    give_frame(giver, FRAME_UNKNOWN, unplaced.program);
    give_frame(giver, FRAME_PROFILER, (struct cpu_time){unplaced.hook_ns, 0});
}

static void give_samples(const struct giver *giver)
{
    if (!stacks_are_on())
        give_histograms(giver);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct stack_entry *entry = NULL;
             (entry = shared_stacks_next_copied(&tables[i], entry));)
            give(
                giver, stack_of_entry(entry),
                (struct cpu_time){entry->weights.of[WEIGHT_USER], entry->weights.of[WEIGHT_KERNEL]},
                NULL);
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(&timed, &position));)
        give(giver, stack_of_event(event),
             (struct cpu_time){event->amount_ns - event->kernel_ns, event->kernel_ns}, event);
}

static void add_up(const struct sample *sample, void *unused)
{
    (void)unused;
    sampled.user_ns += sample->values[0] - sample->values[1];
    sampled.kernel_ns += sample->values[1];
}

static void collect_threads(void)
{
    backlog = (struct backlog){0};
    pending_kernel_ns = 0;
    for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
        struct backlog own = clocks_backlog(&thread->clocks);
        backlog.tail_ns += own.tail_ns;
        backlog.missed_ns += own.missed_ns;
        backlog.overdue_ns += own.overdue_ns;
        pending_kernel_ns += LOAD(thread->clocks.account.pending_kernel_ns);
    }
}

static bool collect(enum purpose purpose)
{
    (void)purpose;
    collected.samples = LOAD(counted.samples);
    collected.expected_ns = LOAD(counted.expected_ns);
    collected.own_ns = LOAD(counted.own_ns);
    for (size_t i = 0; i < STATISTICS; i++)
        collected.statistics.of[i] = LOAD(counted.statistics.of[i]);
    collect_threads();
    unplaced = histogram_collect();
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_copy(&tables[i]);
    shared_events_copy(&timed);
    has_clock = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID) > 0;
    sampled = (struct cpu_time){0};
    give_samples(
        &(struct giver){&(struct sample_visitor){add_up, NULL}, SCALE_OF_ONE, SCALE_OF_ONE});
    return sampled.user_ns + sampled.kernel_ns > 0;
}

/* A live window's figures may never go down, so its samples are not scaled. */
static struct settlement settlement_of(const struct window *window)
{
    struct settlement settlement = SETTLEMENT_NONE;
    if (clocks_hz() == 0 || !has_clock)
        return settlement;
    struct ledger ledger = {
        .used_ns = (int64_t)window->spent.cpu_ns + carried_ns - (int64_t)collected.own_ns,
        .user_ns = sampled.user_ns,
        .kernel_ns = sampled.kernel_ns,
        .pending_kernel_ns = pending_kernel_ns,
        .tails_ns = backlog.tail_ns + (window->new_threads + 1) * THREAD_COST_NS,
        .step_ns = grain_step_ns(clocks_grain()),
        .is_rotation = window->purpose == PURPOSE_ROTATE,
        .is_end = window->purpose == PURPOSE_EXEC || window->purpose == PURPOSE_LAST,
        .stands_for_others = is_child && window->sources_with_data == 1 && collected.samples > 0 &&
                             collected.samples == collected.statistics.of[STAT_TICK_SAMPLES],
    };
    if (!window->is_live)
        return settle(&ledger);
    widest_gap_ns = settlement.unknown_ns = greatest(widest_gap_ns, settle_unknown_so_far(&ledger));
    return settlement;
}

/* Splits unsampled time into user and kernel time, in the proportion of the whole window. A live
 * window is not split, because that proportion changes and its figures may never go down. */
static struct cpu_time unsampled(uint64_t ns, const struct window *window)
{
    uint64_t share =
        scale_between(least(window->spent.system_ns, window->spent.cpu_ns), window->spent.cpu_ns);
    uint64_t kernel_ns = window->is_live ? 0 : scaled(ns, share);
    return (struct cpu_time){ns - kernel_ns, kernel_ns};
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    struct settlement settlement = settlement_of(window);
    struct giver exact = {visitor, SCALE_OF_ONE, SCALE_OF_ONE};
    give_frame(&exact, FRAME_LOADING,
               (struct cpu_time){loading.cpu_ns - loading.system_ns, loading.system_ns});
    give_frame(&exact, FRAME_PROFILER, (struct cpu_time){collected.own_ns, 0});
    give_frame(&exact, FRAME_KERNEL, (struct cpu_time){0, settlement.missed_kernel_ns});
    give_frame(&exact, FRAME_EXIT, unsampled(settlement.exit_ns, window));
    give_frame(&exact, FRAME_UNKNOWN, unsampled(settlement.unknown_ns, window));
    give_samples(&(struct giver){visitor, settlement.user_scale, settlement.kernel_scale});
}

static uint64_t settled_ns(struct cpu_time time, const struct settlement *settlement)
{
    return scaled(time.user_ns, settlement->user_scale) +
           scaled(time.kernel_ns, settlement->kernel_scale);
}

struct sampling cpu_sampling(const struct window *window)
{
    struct settlement settlement = settlement_of(window);
    struct sampling sampling = {collected.samples, 0, settled_ns(sampled, &settlement),
                                collected.statistics};
    uint64_t *statistics = sampling.statistics.of;
    /* A paused thread's clocks are off, and what it has used since was not to be sampled. */
    statistics[STAT_MISSED_NS] += least(backlog.missed_ns, window->spent.cpu_ns);
    statistics[STAT_BLOCKED_NS] += least(backlog.overdue_ns, window->spent.cpu_ns);
    uint64_t step = grain_step_ns(clocks_grain());
    sampling.expected = (collected.expected_ns + statistics[STAT_MISSED_NS] + step / 2) / step;

    uint64_t scale = scale_between(sampling.ns, sampled.user_ns + sampled.kernel_ns);
    statistics[STAT_SQUARED_WEIGHT] = scaled(scaled(statistics[STAT_SQUARED_WEIGHT], scale), scale);
    statistics[STAT_PAGE_FAULTS] = window->spent.page_faults + loading.page_faults;
    return sampling;
}

struct bin_weights cpu_bin_weights(const struct window *window)
{
    struct settlement settlement = settlement_of(window);
    return (struct bin_weights){settlement.user_scale, settlement.kernel_scale,
                                settled_ns(unplaced.program, &settlement) + loading.cpu_ns +
                                    settlement.missed_kernel_ns + settlement.exit_ns +
                                    settlement.unknown_ns};
}

static void commit(const struct window *window)
{
    carried_ns = settlement_of(window).carried_ns;
    widest_gap_ns = 0;
    loading = (struct spending){0};
    FETCH_ADD(counted.samples, -collected.samples);
    FETCH_ADD(counted.expected_ns, -collected.expected_ns);
    FETCH_ADD(counted.own_ns, -collected.own_ns);
    for (size_t i = 0; i < STATISTICS; i++)
        FETCH_ADD(counted.statistics.of[i], -collected.statistics.of[i]);
    histogram_commit(&unplaced);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_forget_copied(&tables[i], CPU_WEIGHTS);
    shared_events_forget_copied(&timed);
}

static void reset(void)
{
    carried_ns = 0;
}

static void after_fork(void)
{
    is_child = true;
    counted = (__typeof__(counted)){0};
    loading = (struct spending){0};
    carried_ns = 0;
    widest_gap_ns = 0;
    histogram_after_fork();
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        shared_stacks_after_fork(&tables[i]);
    shared_events_after_fork(&timed);
}

const struct source cpu_source = {
    .type_count = 2,
    .types = {TYPE_CPU, TYPE_KERNEL},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
    .reset = reset,
};
