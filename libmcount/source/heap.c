#include "libmcount/source/heap.h"

#include "libmcount/base/losses.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/shared_stacks.h"
#include "libmcount/table/block_map.h"

_Static_assert(sizeof(struct block) <= sizeof(struct heap_receipt), "a receipt holds a block");

/* Later ones are summed by name, or a stream of short threads would fill the one table. */
enum { THREADS_APART = 128 };

/* The weights of a stack, in the order of the types. */
enum { HEAP_OBJECTS, HEAP_BYTES, HEAP_LIVE_OBJECTS, HEAP_LIVE_BYTES };

static uint32_t mean_bytes;

/* The table's lock guards the other two as well. */
static struct shared_stacks stacks;
static struct block_map live;
static struct heap_filter *filter;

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
    return true;
}

static void put_block(const struct block *block)
{
    /* An allocator's own functions can free a block behind the wrappers' backs. */
    take_block(block->address, &(struct block){0});
    struct weights weights = live_weights(block);
    block_map_add(&live, block);
    stack_table_raise(stacks.table, block->stack, &weights);
    count_in_filter(block->address, +1);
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

static bool start(const struct settings *settings)
{
    mean_bytes = settings->alloc_bytes;
    return true;
}

static bool is_on(void)
{
    return LOAD(filter);
}

static bool collect(enum purpose purpose)
{
    (void)purpose;
    shared_stacks_copy(&stacks);
    return shared_stacks_next_copied(&stacks, NULL);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    (void)window;
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(&stacks, entry));)
        visitor->visit(&(struct sample){stack_of_entry(entry), entry->weights.of, NULL, NULL},
                       visitor->context);
}

/* Blocks that are still allocated stay in use. */
static void commit(const struct window *window)
{
    (void)window;
    shared_stacks_forget_copied(&stacks, HEAP_LIVE_OBJECTS);
}

static void reset(void)
{
    lock_enter(&stacks.lock);
    for (size_t at = 0; at < live.capacity; at++)
        if (live.slots[at].address)
            STORE(*heap_filter_at(filter, live.slots[at].address), 0);
    block_map_clear(&live);
    if (stacks.table)
        stack_table_clear(stacks.table);
    lock_leave(&stacks.lock);
}

/* A child answers only for the blocks that it allocates itself. The map is not unmapped: another
 * thread may have been moving it. The counts that stay in the filter only cost a lookup. */
static void after_fork(void)
{
    shared_stacks_after_fork(&stacks);
    live = (struct block_map){0};
}

const struct source heap_source = {
    .types = {{TYPE_ALLOC_OBJECTS, UNIT_COUNT, NULL},
              {TYPE_ALLOC_SPACE, UNIT_BYTES, NULL},
              {TYPE_INUSE_OBJECTS, UNIT_COUNT, NULL},
              {TYPE_INUSE_SPACE, UNIT_BYTES, NULL}},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
    .is_on = is_on,
    .reset = reset,
};
