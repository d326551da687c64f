#include "libmcount/source/heap.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"
#include "libmcount/table/block_map.h"
#include "libmcount/table/curve.h"

_Static_assert(sizeof(struct block) <= sizeof(struct heap_receipt), "a receipt holds a block");

/* Threads beyond this many are summed by name, or many short threads would fill the table. */
enum { THREADS_APART = 128 };

/* The weights of a stack, in the order of the types. */
enum { HEAP_OBJECTS, HEAP_BYTES, HEAP_LIVE_OBJECTS, HEAP_LIVE_BYTES, HEAP_PEAK_BYTES };

_Static_assert(+HEAP_LIVE_BYTES == +WEIGHT_LEVEL && +HEAP_PEAK_BYTES == +WEIGHT_MARKED,
               "marking the table records a peak");

static uint32_t mean_bytes;

/* The table's lock guards the rest as well. */
static struct shared_stacks stacks;
static struct block_map live;
static struct heap_filter *filter;

static struct sizes {
    uint64_t now, peak;
    struct curve_point collected, committed; /* the size at each, or zero */
    uint64_t rotated_peak; /* of a rotation that has been collected and not committed */
} sizes;

/* NULL without the timeline. */
static struct {
    struct curve growing, collected;
} * curves;

static void mark_peak(void)
{
    sizes.peak = sizes.now;
    if (stacks.table)
        stack_table_mark(stacks.table);
}

/* Call it after updating the table, since a new peak marks the table's current weights. */
static void resize(uint64_t bytes)
{
    sizes.now = bytes;
    if (bytes > sizes.peak)
        mark_peak();
    if (curves)
        curve_add(&curves->growing, (struct curve_point){events_now(), bytes});
}

static struct weights live_weights(const struct block *block)
{
    return (struct weights){
        {[HEAP_LIVE_OBJECTS] = block->objects, [HEAP_LIVE_BYTES] = block->bytes}};
}

/* A count that has reached its greatest value stays there. */
static void count_in_filter(uintptr_t address, int change)
{
    uint8_t *count = heap_filter_at(filter, address);
    if (*count != UINT8_MAX)
        STORE(*count, (uint8_t)(*count + change));
}

static bool take_block(uintptr_t address, struct block *block)
{
    if (!block_map_take(&live, address, block))
        return false;
    struct weights weights = live_weights(block);
    stack_table_lower(stacks.table, block->stack, &weights);
    count_in_filter(address, -1);
    resize(sizes.now - block->bytes);
    return true;
}

static void put_block(const struct block *block)
{
    /* The address may still be in the map, if the allocator freed it without calling a wrapper. */
    take_block(block->address, &(struct block){0});
    struct weights weights = live_weights(block);
    block_map_add(&live, block);
    stack_table_raise(stacks.table, block->stack, &weights);
    count_in_filter(block->address, +1);
    resize(sizes.now + block->bytes);
}

static void add_block(const struct stack *stack, void *argument)
{
    struct block *block = argument;
    struct stack summed = *stack;
    if (summed.thread > THREADS_APART)
        summed.thread = thread_names_share(summed.thread);
    lock_enter(&stacks.lock);
    if (shared_stacks_open(&stacks) && block_map_reserve(&live)) {
        struct weights weights = {{[HEAP_OBJECTS] = block->objects, [HEAP_BYTES] = block->bytes}};
        block->stack = stack_table_add(stacks.table, &summed, &weights);
        put_block(block);
    } else {
        losses_add(LOSS_BYTES_NO_MEMORY, block->bytes);
    }
    lock_leave(&stacks.lock);
}

void heap_allocated(uintptr_t address, uint64_t objects, uint64_t bytes, uintptr_t entry)
{
    signal_mask mask = mask_block_all();
    if (stack_context_own)
        backtrace_of_call(entry, add_block, &(struct block){address, {0, 0}, objects, bytes});
    else
        losses_add(LOSS_BYTES_NO_MEMORY, bytes);
    mask_restore(mask);
}

bool heap_released(uintptr_t address, struct heap_receipt *receipt)
{
    struct block block = {0};
    lock_take(&stacks.lock);
    bool was_sampled = take_block(address, &block);
    lock_release(&stacks.lock);
    __builtin_memcpy(receipt, &block, sizeof block);
    return was_sampled;
}

void heap_kept(const struct heap_receipt *receipt)
{
    struct block block;
    __builtin_memcpy(&block, receipt, sizeof block);
    lock_take(&stacks.lock);
    if (stacks.table && block_map_reserve(&live))
        put_block(&block);
    else
        losses_add(LOSS_BYTES_NO_MEMORY, block.bytes);
    lock_release(&stacks.lock);
}

uint32_t heap_open(struct heap_filter *new_filter)
{
    if (!stacks_are_on() || (!SWAP_IF(filter, NULL, new_filter) && filter != new_filter))
        return 0;
    lock_take(&stacks.lock);
    shared_stacks_open(&stacks); /* now, while there is memory */
    lock_release(&stacks.lock);
    return mean_bytes;
}

uint32_t heap_mean_bytes(void)
{
    return LOAD(filter) ? mean_bytes : 0;
}

static bool start(const struct settings *settings)
{
    mean_bytes = settings->alloc_bytes;
    curves = settings->timeline ? pages_get_wiped(sizeof *curves) : NULL;
    if (settings->timeline && !curves)
        message("ignoring MCOUNT_TIMELINE for the heap's size: out of memory");
    return true;
}

static bool is_on(void)
{
    return LOAD(filter);
}

/* A rotation failed, so its window goes on. The table's copy still has the stacks of its peak. */
static void restore_peak(void)
{
    sizes.peak = sizes.rotated_peak;
    stack_table_clear(stacks.table, HEAP_PEAK_BYTES);
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(&stacks, entry));) {
        struct weights part = {{[HEAP_PEAK_BYTES] = entry->weights.of[HEAP_PEAK_BYTES]}};
        stack_table_raise(stacks.table, entry->handle, &part);
    }
}

/* The next window's peak is sought from here on, and not from the commit: other threads may fill
 * the heap and empty it while the file is written. */
static bool collect(enum purpose purpose)
{
    lock_enter(&stacks.lock);
    if (sizes.rotated_peak > sizes.peak)
        restore_peak();
    shared_stacks_copy_locked(&stacks);
    sizes.rotated_peak = purpose == PURPOSE_ROTATE ? sizes.peak : 0;
    if (purpose == PURPOSE_ROTATE)
        mark_peak();
    if (curves && is_on()) {
        sizes.collected = (struct curve_point){events_now(), sizes.now};
        curves->collected.count = curves->growing.count;
        for (uint32_t i = 0; i < curves->growing.count; i++)
            curves->collected.steps[i] = curves->growing.steps[i];
    }
    lock_leave(&stacks.lock);
    return shared_stacks_next_copied(&stacks, NULL);
}

static void visit_size(struct curve_point point, const struct sample_visitor *visitor)
{
    static const struct weights none;
    struct event event = {
        .kind = EVENT_HEAP_SIZE, .time_ns = point.time_ns, .heap_bytes = point.size};
    visitor->visit(&(struct sample){.values = none.of, .event = &event}, visitor->context);
}

static void visit_curve(const struct window *window, const struct sample_visitor *visitor)
{
    struct curve_point empty = {window->start_ns, 0};
    visit_size(sizes.committed.time_ns ? sizes.committed : empty, visitor);
    for (uint32_t i = 0; i < curves->collected.count; i++) {
        const struct curve_step *step = &curves->collected.steps[i];
        if (step->highest.size > step->last.size)
            visit_size(step->highest, visitor);
        visit_size(step->last, visitor);
    }
    visit_size(sizes.collected, visitor);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    if (sizes.collected.time_ns)
        visit_curve(window, visitor);
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(&stacks, entry));)
        visitor->visit(&(struct sample){stack_of_entry(entry), entry->weights.of, NULL},
                       visitor->context);
}

/* Blocks that are still allocated stay in use. */
static void commit(const struct window *window)
{
    (void)window;
    shared_stacks_forget_copied(&stacks, HEAP_LIVE_OBJECTS);
    lock_enter(&stacks.lock);
    sizes.rotated_peak = 0;
    sizes.committed = sizes.collected;
    if (curves)
        curve_forget(&curves->growing, sizes.collected.time_ns);
    lock_leave(&stacks.lock);
}

static void forget_sizes(void)
{
    sizes = (struct sizes){0};
    if (curves)
        curves->growing.count = curves->growing.doublings = 0;
}

static void reset(void)
{
    lock_enter(&stacks.lock);
    for (size_t at = 0; at < live.capacity; at++)
        if (live.slots[at].address)
            STORE(*heap_filter_at(filter, live.slots[at].address), 0);
    block_map_clear(&live);
    if (stacks.table)
        stack_table_clear(stacks.table, 0);
    forget_sizes();
    lock_leave(&stacks.lock);
}

/* A child records only the blocks that it allocates itself. The map is not unmapped, since another
 * thread may have been moving it. The counts that stay in the filter only cost a lookup. */
static void after_fork(void)
{
    shared_stacks_after_fork(&stacks);
    live = (struct block_map){0};
    forget_sizes();
}

const struct source heap_source = {
    .type_count = 5,
    .types = {TYPE_ALLOC_OBJECTS, TYPE_ALLOC_SPACE, TYPE_INUSE_OBJECTS, TYPE_INUSE_SPACE,
              TYPE_PEAK_SPACE},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
    .is_on = is_on,
    .reset = reset,
};
