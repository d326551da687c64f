#include "libmcount/record/heap.h"

#include "libmcount/base/losses.h"
#include "libmcount/record/backtrace.h"
#include "libmcount/record/gate.h"
#include "libmcount/record/recorder.h"
#include "libmcount/table/block_map.h"

_Static_assert(sizeof(struct block) <= sizeof(struct heap_receipt), "a receipt holds a block");

/* Later ones are summed by name, or a stream of short threads would fill the one table. */
enum { THREADS_APART = 128 };

/* The ledger's lock guards the other two as well. */
static struct ledger ledger;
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
    stack_table_lower(ledger.table, block->stack, &weights);
    count_in_filter(address, -1);
    return true;
}

static void put_block(const struct block *block)
{
    /* An allocator's own functions can free a block behind the wrappers' backs. */
    take_block(block->address, &(struct block){0});
    struct weights weights = live_weights(block);
    block_map_add(&live, block);
    stack_table_raise(ledger.table, block->stack, &weights);
    count_in_filter(block->address, +1);
}

static bool add_block(struct block *block, const struct stack *stack)
{
    lock_enter(&ledger.lock);
    bool has_room = ledger_open(&ledger) && block_map_reserve(&live);
    if (has_room) {
        struct weights weights = {{[HEAP_OBJECTS] = block->objects, [HEAP_BYTES] = block->bytes}};
        block->stack = stack_table_add(ledger.table, stack, &weights);
        put_block(block);
    }
    lock_leave(&ledger.lock);
    return has_room;
}

static void allocated(uintptr_t address, uint64_t objects, uint64_t bytes, uintptr_t entry)
{
    struct tracer *tracer = recorder_tracer();
    if (gate_state() & GATE_OFF)
        return;
    bool is_added = false;
    if (tracer) {
        signal_mask mask = mask_block_all();
        struct stack stack = backtrace_of_call(tracer, entry);
        if (stack.thread > THREADS_APART)
            stack.thread = roster_share(stack.thread);
        is_added = add_block(&(struct block){address, {0, 0}, objects, bytes}, &stack);
        mask_restore(mask);
    }
    if (!is_added)
        losses_add(LOSS_BYTES_NO_MEMORY, bytes);
}

static bool released(uintptr_t address, struct heap_receipt *receipt)
{
    struct block block = {0};
    recorder_notice_fork();
    lock_take(&ledger.lock);
    bool was_sampled = take_block(address, &block);
    lock_release(&ledger.lock);
    __builtin_memcpy(receipt, &block, sizeof block);
    return was_sampled;
}

static void kept(const struct heap_receipt *receipt)
{
    struct block block;
    __builtin_memcpy(&block, receipt, sizeof block);
    lock_take(&ledger.lock);
    if (ledger.table && block_map_reserve(&live))
        put_block(&block);
    else
        losses_add(LOSS_BYTES_NO_MEMORY, block.bytes);
    lock_release(&ledger.lock);
}

static struct heap_log heap_log = {0, allocated, released, kept};

void heap_configure(uint32_t mean_bytes)
{
    heap_log.mean_bytes = mean_bytes;
}

const struct heap_log *heap_start(struct heap_filter *new_filter)
{
    if (!tracers_are_on() || (!SWAP_IF(filter, NULL, new_filter) && filter != new_filter))
        return NULL;
    lock_take(&ledger.lock);
    ledger_open(&ledger); /* now, while there is memory */
    lock_release(&ledger.lock);
    return &heap_log;
}

bool heap_is_on(void)
{
    return LOAD(filter);
}

struct ledger *heap_ledger(void)
{
    return &ledger;
}

void heap_clear(void)
{
    lock_enter(&ledger.lock);
    for (size_t at = 0; at < live.capacity; at++)
        if (live.slots[at].address)
            STORE(*heap_filter_at(filter, live.slots[at].address), 0);
    block_map_clear(&live);
    if (ledger.table)
        stack_table_clear(ledger.table);
    lock_leave(&ledger.lock);
}

/* The map is not unmapped: another thread may have been moving it. The counts that stay in the
 * filter only cost a lookup. */
void heap_restart(void)
{
    ledger_restart(&ledger);
    live = (struct block_map){0};
}
