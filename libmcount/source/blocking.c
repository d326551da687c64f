#include "libmcount/source/blocking.h"

#include "libmcount/base/pages.h"
#include "libmcount/source/timed_stacks.h"
#include "libmcount/stack/context.h"
#include "libmcount/stack/names.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/thread/board.h"
#include "libmcount/thread/shared_memory.h"

/* A value of TAG_LOCK is an address or a place, and above that these. */
#define TAG_IS_PLACE (UINT64_C(1) << PLACE_BITS)
enum { TAG_KIND_SHIFT = PLACE_BITS + 1 };
enum kind { KIND_FUTEX, KIND_MUTEX, KIND_RWLOCK };

/* Every sample makes a system call for each known lock, so one that nobody waits for is forgotten.
 */
#define REMEMBERED_NS NS_PER_SECOND

/* Waiters are charged only at looks, so a balance swings. Charges to holders take most of it in the
 * time of a round of looks and this much more. A balance of over MOST_BALANCE times that, for each
 * waiter, is from a holder that is never seen. */
#define LEAST_SETTLING_NS (48 * NS_PER_MS)
enum { MOST_BALANCE = 4 };

static struct contended {
    uint64_t tag; /* 0 if the entry is free */
    struct futex futex;
    uint64_t waited_ns;               /* when the watcher last saw it waited for */
    unsigned waiters, waiters_so_far; /* that it saw in the last round, and in this one */
    int64_t balance_ns;
    int holder;         /* when it last saw it held */
    int charged;        /* the thread that was last charged, */
    struct stack stack; /* and its stack */
    bool is_held_here;  /* by a thread of this process, at the last look */
} locks[32];

static struct lock lock; /* guards changes of `locks` */
static frame_id *frames; /* for their stacks; NULL if waits are not recorded */
static uint32_t most_frames;
static uint64_t round_ns;
static int64_t settling_ns;
static bool sees_running_holders;
static struct timed_stacks stacks;

#define EACH_LOCK(entry) \
    for (struct contended *entry = locks; entry < locks + COUNT_OF(locks); entry++)

static bool start(const struct settings *settings)
{
    if (!settings->wall)
        return true;
    board_start();
    if (settings->timeline)
        shared_events_start(&stacks.timed, "locks");
    most_frames = settings->depth;
    sees_running_holders = settings->hz > 0;
    frames = pages_get_wiped(COUNT_OF(locks) * most_frames * sizeof *frames);
    return frames;
}

static bool is_on(void)
{
    return frames && stacks_are_on();
}

static void add(struct contended *entry, struct stack stack, int64_t ns, bool is_now)
{
    if (ns <= 0)
        return;
    entry->balance_ns -= ns;
    stack.tags = (struct tags){{[TAG_LOCK] = entry->tag}};
    timed_stacks_add(&stacks, &stack, (uint64_t)ns, 0, is_now ? events_now() : 0);
}

static void keep_balance_below(struct contended *entry, int64_t most_ns)
{
    add(entry, stack_of_frames(&(frame_id){FRAME_UNKNOWN}, 1), entry->balance_ns - most_ns, false);
}

/* The rest of a balance is from the last hold. Its stack is known if it was that holder's. */
static void settle(struct contended *entry)
{
    if (entry->charged && entry->charged == entry->holder && sees_running_holders)
        add(entry, entry->stack, entry->balance_ns, false);
    keep_balance_below(entry, 0);
}

static void forget(struct contended *entry)
{
    settle(entry);
    STORE(entry->tag, 0);
}

static uint64_t without_kind(uint64_t tag)
{
    return tag & ((UINT64_C(1) << TAG_KIND_SHIFT) - 1);
}

static struct contended *find(uint64_t tag)
{
    EACH_LOCK (entry)
        if (entry->tag && without_kind(entry->tag) == without_kind(tag))
            return entry;
    return NULL;
}

/* A new lock takes the place of the one that has gone longest without a waiter. */
static struct contended *remember(uint64_t tag, const struct futex *futex)
{
    struct contended *chosen = find(tag);
    if (!chosen) {
        chosen = locks;
        EACH_LOCK (entry)
            chosen = !entry->tag || (chosen->tag && entry->waited_ns < chosen->waited_ns) ? entry
                                                                                          : chosen;
        if (chosen->tag)
            forget(chosen);
        *chosen = (struct contended){0};
    }
    chosen->futex = *futex;
    chosen->waited_ns = round_ns;
    STORE(chosen->tag, tag);
    return chosen;
}

static uint64_t tag_of(const struct futex *futex, uint64_t place)
{
    uint64_t kind = futex->layout == FUTEX_RWLOCK      ? KIND_RWLOCK
                    : futex->layout == FUTEX_NO_HOLDER ? KIND_FUTEX
                                                       : KIND_MUTEX;
    return kind << TAG_KIND_SHIFT | (place ? TAG_IS_PLACE | place : futex->address % TAG_IS_PLACE);
}

struct awaited blocking_identify(const struct task_place *place)
{
    struct futex futex;
    futex_find_awaited(place, &futex);
    if (!futex.address)
        return (struct awaited){0};
    uint64_t shared = futex.is_private ? 0 : shared_place_of(futex.address);
    if (!futex.is_private && !shared && !futex.layout && futex.value) /* as in pthread_join */
        return (struct awaited){0};
    struct awaited awaited = {futex, tag_of(&futex, shared)};
    /* A mutex cannot be recognised while it passes from one thread to the next. */
    const struct contended *known = futex_has_holder(&futex) ? NULL : find(awaited.tag);
    return known && known->futex.value == futex.value ? (struct awaited){known->futex, known->tag}
                                                      : awaited;
}

static void owe(struct contended *entry, uint64_t ns)
{
    entry->balance_ns += (int64_t)ns;
    keep_balance_below(entry, (MOST_BALANCE * settling_ns + (int64_t)ns) *
                                  (1 + (int64_t)greatest(entry->waiters, entry->waiters_so_far)));
}

/* A mutex that is free for a moment counts as its last holder's. A read-write lock has readers
 * then.
 */
void blocking_add_waiting(const struct awaited *awaited, uint64_t ns)
{
    if (!futex_has_holder(&awaited->futex))
        return;
    lock_enter(&lock);
    struct contended *entry = remember(awaited->tag, &awaited->futex);
    int holder = futex_holder(&entry->futex);
    bool is_rwlock = entry->futex.layout == FUTEX_RWLOCK;
    entry->holder = holder || is_rwlock ? holder : entry->holder;

    entry->waiters_so_far++;
    bool is_held_elsewhere =
        entry->holder && (entry->tag & TAG_IS_PLACE) && !task_is_ours(entry->holder);
    entry->is_held_here = !is_held_elsewhere && (entry->holder || !is_rwlock);
    if (is_held_elsewhere)
        board_post(&(struct notice){entry->tag % TAG_IS_PLACE, entry->futex.layout,
                                    entry->futex.value, entry->holder, ns});
    else if (entry->is_held_here)
        owe(entry, ns);
    lock_leave(&lock);
}

void blocking_correct_waiting(uint64_t tag, int64_t ns)
{
    if (!tag || !ns)
        return;
    lock_enter(&lock);
    struct contended *entry = find(tag);
    if (entry && entry->is_held_here)
        entry->balance_ns += ns;
    lock_leave(&lock);
}

static void take_notice(const struct notice *notice)
{
    struct futex futex = {shared_address_of(notice->place), notice->layout, notice->value, false};
    if (!futex.address)
        return;
    struct contended *entry = remember(tag_of(&futex, notice->place), &futex);
    entry->holder = notice->holder;
    owe(entry, notice->ns);
}

bool blocking_begin_round(uint64_t interval_ns)
{
    bool has_any = false;
    lock_enter(&lock);
    settling_ns = (int64_t)(interval_ns + LEAST_SETTLING_NS);
    round_ns = events_now();
    board_collect(take_notice);
    EACH_LOCK (entry) {
        if (entry->tag && round_ns - entry->waited_ns > REMEMBERED_NS)
            forget(entry);
        entry->waiters = entry->waiters_so_far ? entry->waiters_so_far : entry->waiters;
        entry->waiters_so_far = 0;
        has_any |= entry->tag != 0;
    }
    lock_leave(&lock);
    return has_any;
}

/* These two take no lock. An entry that changes meanwhile gives no waiters, or a tag that is gone.
 */
bool blocking_next_lock(size_t *position, struct awaited *next)
{
    while (*position < COUNT_OF(locks)) {
        const struct contended *entry = &locks[(*position)++];
        next->tag = LOAD(entry->tag);
        next->futex = entry->futex;
        if (next->tag)
            return true;
    }
    return false;
}

struct holding blocking_holding(const struct awaited *wanted, int tid)
{
    unsigned waiters = futex_waiters_behind(&wanted->futex, tid);
    const struct contended *entry =
        waiters > 0 && wanted->futex.layout == FUTEX_INHERITING ? find(wanted->tag) : NULL;
    return (struct holding){wanted->tag,
                            entry ? (unsigned)greatest(LOAD(entry->waiters), 1) : waiters};
}

static int64_t share_of(const struct contended *entry, unsigned waiters, int64_t ns)
{
    int64_t estimate = ns * waiters;
    int64_t share = estimate;
    if (sees_running_holders || entry->balance_ns < estimate)
        share += (entry->balance_ns - estimate) / 1024 * (1024 * ns / (settling_ns + ns));
    int64_t most = entry->balance_ns + settling_ns * waiters;
    return share < most ? share : most;
}

void blocking_charge(const struct holding *holding, int tid, const struct stack *stack, uint64_t ns)
{
    lock_enter(&lock);
    struct contended *entry = find(holding->tag);
    if (entry) {
        frame_id *kept = frames + (entry - locks) * most_frames;
        for (uint32_t i = 0; i < stack->depth; i++)
            kept[i] = stack->frames[i];
        entry->stack = (struct stack){kept, stack->depth, stack->thread, {{0}}};
        entry->charged = tid;
        entry->waiters = holding->waiters;
        add(entry, *stack, share_of(entry, holding->waiters, (int64_t)ns), true);
    }
    lock_leave(&lock);
}

static void sample_thread(struct thread *thread, const struct stack *stack, uint64_t ns)
{
    struct awaited wanted;
    for (size_t position = 0; frames && blocking_next_lock(&position, &wanted);) {
        struct holding holding = blocking_holding(&wanted, thread->tid);
        if (holding.waiters > 0)
            blocking_charge(&holding, thread->tid, stack, ns);
    }
}

uint64_t blocking_address_of(uint64_t tag)
{
    return tag & TAG_IS_PLACE ? 0 : tag % TAG_IS_PLACE;
}

void blocking_add_place(struct text *text, uint64_t tag)
{
    unsigned long long place = tag % TAG_IS_PLACE;
    if (tag & TAG_IS_PLACE)
        text_add(text, SHARED_LOCK_PREFIX "%llx+0x%llx", place >> PLACE_OFFSET_BITS,
                 place % (1ULL << PLACE_OFFSET_BITS));
}

void blocking_add_kind(struct text *text, uint64_t tag)
{
    static const char *const names[] = {LOCK_FUTEX, LOCK_MUTEX, LOCK_RWLOCK, ""};
    text_add(text, "%s", names[tag >> TAG_KIND_SHIFT]);
}

static bool collect(enum purpose purpose)
{
    if (!is_on())
        return false;
    lock_enter(&lock);
    EACH_LOCK (entry) {
        if (entry->tag && (purpose == PURPOSE_LAST || purpose == PURPOSE_EXEC))
            settle(entry);
        if (entry->tag && entry->charged)
            stack_names_keep(&entry->stack);
    }
    lock_leave(&lock);
    return timed_stacks_collect(&stacks);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    (void)window;
    timed_stacks_visit(&stacks, visitor);
}

static void commit(const struct window *window)
{
    (void)window;
    timed_stacks_commit(&stacks);
}

static void reset(void)
{
    lock_enter(&lock);
    EACH_LOCK (entry)
        entry->balance_ns = 0;
    lock_leave(&lock);
}

static void after_fork(void)
{
    if (!is_on())
        return;
    EACH_LOCK (entry)
        entry->tag = 0;
    timed_stacks_after_fork(&stacks);
}

const struct source blocking_source = {
    .type_count = 1,
    .types = {TYPE_BLOCKING},
    .start = start,
    .is_on = is_on,
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .reset = reset,
    .after_fork = after_fork,
    .sample_thread = sample_thread,
};
