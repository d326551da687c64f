#include "libmcount/source/waits.h"

#include "libmcount/base/pages.h"
#include "libmcount/source/timed_stacks.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/names.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/thread/recording.h"
#include "libmcount/thread/stops.h"

/* TAG_SYSCALL is this plus the call's number, so that no call has the value 0. */
enum { FIRST_CALL = 1 - TASK_NO_CALL };

/* In units of the interval between looks. A balance of up to SLACK can be sampling error. A wait
 * counts as recent for RECENT after it was seen, and as frequent if seen less than FREQUENT
 * apart. */
enum { SLACK = 16, RECENT = 3, FREQUENT = 64 };

/* A thread that has used less CPU time than this since a wait may have had no sample. */
#define WAKING_NS (4 * NS_PER_MS)

static uint32_t most_frames; /* 0 if waits are not recorded */
static struct timed_stacks stacks;
static _Alignas(8) uint64_t look_interval_ns = WAITS_SHORTEST_INTERVAL_NS;
static _Alignas(8) uint64_t rest_ns;

/* A short thread may end before any look finds it waiting. Its waiting time is kept here, by a hash
 * of its function, and is added to the wait of a later thread with that function. */
static _Alignas(8) int64_t shared_balances_ns[251];

static bool start(const struct settings *settings)
{
    if (!settings->wall)
        return true;
    if (!shared_stacks_open(&stacks.untimed))
        return false;
    if (settings->timeline)
        shared_events_start(&stacks.timed, "waits");
    most_frames = settings->depth;
    return true;
}

bool waits_are_on(void)
{
    return most_frames > 0 && stacks_are_on();
}

void waits_set_look_interval(uint64_t ns)
{
    STORE(look_interval_ns, ns);
}

void waits_set_rest(uint64_t ns)
{
    STORE(rest_ns, ns);
}

static int64_t slack_ns(void)
{
    return (int64_t)(SLACK * LOAD(look_interval_ns));
}

/* `watch` may be NULL. `end_ns` is 0 for time that has no place on the timeline. */
static void add(const struct watch *watch, struct wait_place place, uint64_t ns, uint64_t end_ns)
{
    if (ns == 0)
        return;
    stack_names_enter();
    struct stack stack = {place.frames, place.depth, 0, place.tags};
    if (watch)
        stack.thread = stack_context_renumber(watch->thread->stack_context, watch->tid, NULL);
    timed_stacks_add(&stacks, &stack, ns, place.since_ns, end_ns);
    stack_names_leave();
}

static void add_unknown(const struct watch *watch, uint64_t ns)
{
    add(watch, (struct wait_place){.frames = &(frame_id){FRAME_UNKNOWN}, .depth = 1}, ns, 0);
}

static void add_pending(struct watch *watch)
{
    if (watch->unknown_cause != NO_LOSS)
        losses_add(watch->unknown_cause, watch->account.pending_ns);
    blocking_correct_waiting(watch->wait.tags.of[TAG_LOCK],
                             watch->account.given_ns - watch->owed_ns);
    watch->owed_ns = watch->account.given_ns;
    add(watch, watch->wait, watch->account.pending_ns, watch->seen_ns);
    watch->account.pending_ns = 0;
}

/* With no stack, the place is unknown. */
static void set_place(struct wait_place *place, const struct stack *stack)
{
    *place = (struct wait_place){.frames = place->frames, .depth = stack ? stack->depth : 1};
    for (uint32_t i = 0; i < place->depth; i++)
        place->frames[i] = stack ? stack->frames[i] : FRAME_UNKNOWN;
}

static bool was_just_seen(const struct watch *watch)
{
    return watch->account.clock_ns - watch->seen_ns <=
           RECENT * LOAD(look_interval_ns) + LOAD(rest_ns);
}

/* Gives the ended thread's balance to its last wait, if that is recent. A short thread instead uses
 * the balance that it shares with others of its start function. */
void watch_see_end(struct watch *watch)
{
    struct wait_account *account = &watch->account;
    bool is_brief = (int64_t)(account->clock_ns - watch->born_ns) < slack_ns();
    int64_t *shared = is_brief && watch->unknown_cause == NO_LOSS ? watch->shared_balance_ns : NULL;
    if (shared && watch->seen_ns) {
        int64_t share = LOAD(*shared) < slack_ns() ? LOAD(*shared) : slack_ns();
        FETCH_ADD(*shared, -share);
        account->balance_ns += share;
    }
    if (account->balance_ns < 0 || was_just_seen(watch) || (shared && watch->seen_ns))
        wait_account_assign(account, account->balance_ns);
    add_pending(watch);
    if (shared)
        FETCH_ADD(*shared, account->balance_ns);
    else
        add_unknown(watch, wait_account_take_excess(account, 0));
    watch->tid = 0;
}

uint64_t watch_cpu_ns(const struct watch *watch)
{
    return sys_clock_ns(sys_thread_clock(watch->tid));
}

/* Takes out of the time since the last reading what belongs to no later wait. A stop wakes a
 * thread, unless that cannot be interrupted. A wait that ended during a rest did so halfway, on
 * average. */
static void explain_gap(struct watch *watch, uint64_t now_ns, uint64_t cpu_ns)
{
    struct wait_account *account = &watch->account;
    uint64_t ran_ns = cpu_ns - account->cpu_ns;
    uint64_t off_ns = excess(now_ns - account->clock_ns, ran_ns);
    uint64_t earlier_ns = watch->stopped_ns;
    watch->stopped_ns = stops_total_ns();
    uint64_t stopped_ns = least(watch->stopped_ns - earlier_ns, off_ns);
    if (!watch->is_recording || (ran_ns == 0 && account->is_waiting))
        return;
    add(watch, (struct wait_place){.frames = &(frame_id){FRAME_STOPPED}, .depth = 1}, stopped_ns,
        now_ns);
    account->clock_ns += stopped_ns;
    if (account->is_waiting)
        wait_account_read(account,
                          account->clock_ns + least(LOAD(rest_ns), off_ns - stopped_ns) / 2,
                          account->cpu_ns, true);
}

static void take_reading(struct watch *watch, uint64_t now_ns, uint64_t cpu_ns)
{
    explain_gap(watch, now_ns, cpu_ns);
    wait_account_read(&watch->account, now_ns, cpu_ns, watch->is_recording);
    if (watch->account.is_waiting && watch->is_recording)
        watch->seen_ns = now_ns;
    bool is_recording = !(recording_state() & RECORDING_OFF);
    if (watch->account.is_waiting && watch->is_recording && !is_recording)
        add_pending(watch); /* so that on the timeline it ends before the pause */
    watch->is_recording = is_recording;
    watch->knows_ready &= is_recording;
}

bool watch_catch_up(struct watch *watch)
{
    uint64_t cpu_ns = watch->tid ? watch_cpu_ns(watch) : 0;
    if (cpu_ns > 0 && cpu_ns >= watch->account.cpu_ns)
        take_reading(watch, events_now(), cpu_ns);
    else if (watch->tid)
        watch_see_end(watch);
    return watch->tid;
}

bool watch_is_current(const struct watch *watch)
{
    return watch_cpu_ns(watch) == watch->account.cpu_ns;
}

void watch_see_wait(struct watch *watch, const struct stack *stack, int call, uint64_t lock)
{
    add_pending(watch);
    set_place(&watch->wait, stack);
    watch->wait.since_ns = watch->account.clock_ns;
    watch->wait.tags.of[TAG_LOCK] = lock;
    watch->wait.tags.of[TAG_SYSCALL] = (uint32_t)(FIRST_CALL + call);
    watch->unknown_cause = NO_LOSS;
    struct wait_account *account = &watch->account;
    wait_account_begin_wait(account, slack_ns());
    /* A wait of a few microseconds is mostly over before its stack has been read. The time of such
     * waits piles up in the balance, so the few that are seen get it. */
    if (watch->seen_ns && account->clock_ns - watch->seen_ns < FREQUENT * LOAD(look_interval_ns) &&
        account->balance_ns > slack_ns())
        wait_account_assign(account, account->balance_ns - slack_ns());
    watch->seen_ns = account->clock_ns;
    watch->waking_until_ns = account->cpu_ns + WAKING_NS;
}

void watch_see_nothing(struct watch *watch, enum loss_kind reason)
{
    if (watch->unknown_cause != reason || stacks.timed.buffer.bytes)
        add_pending(watch);
    set_place(&watch->wait, NULL);
    watch->unknown_cause = reason;
    watch->seen_ns = watch->account.clock_ns;
    wait_account_assign(&watch->account, watch->account.balance_ns);
    watch->account.is_waiting = true;
}

/* Adds time that the thread was runnable without a CPU. The kernel gives no stack for that, so it
 * goes to the last one seen: that of the last CPU sample, or of the wait that has just ended. */
static void add_ready(struct watch *watch, uint64_t ns)
{
    bool is_waking = !watch->has_new_run && watch->unknown_cause == NO_LOSS &&
                     (was_just_seen(watch) || watch->account.cpu_ns < watch->waking_until_ns);
    const struct wait_place *last = is_waking ? &watch->wait : &watch->run;
    struct wait_place place = {.frames = last->frames - 1,
                               .depth = (uint32_t)least(last->depth + 1, most_frames)};
    frame_id root = place.frames[place.depth - 1];
    if (last->depth == most_frames)
        place.frames[place.depth - 1] = FRAME_TRUNCATED;
    add(watch, place, ns, watch->account.clock_ns);
    place.frames[place.depth - 1] = root;
    watch->account.balance_ns -= (int64_t)ns;
}

void watch_end_look(struct watch *watch, const uint64_t *ready_ns)
{
    if (ready_ns && watch->knows_ready && *ready_ns > watch->ready_ns)
        add_ready(watch, *ready_ns - watch->ready_ns);
    watch->knows_ready = ready_ns;
    watch->ready_ns = ready_ns ? *ready_ns : 0;
    watch->has_new_run = false;
    watch->account.unseen_ns = 0;
    /* The balance of a thread that is not waiting may be time without a CPU, which the kernel
     * reports only once the thread has one again. */
    if (watch->account.is_waiting)
        add_unknown(watch, wait_account_take_excess(&watch->account, slack_ns()));
}

static void retire_thread(struct thread *thread)
{
    struct watch *watch = thread->watch;
    if (!watch)
        return;
    lock_enter(&watch->lock);
    if (watch->tid)
        watch_see_end(watch);
    lock_leave(&watch->lock);
}

static void forget_thread(struct thread *thread)
{
    struct watch *watch = thread->watch;
    if (watch) {
        watch->tid = 0;
        watch->task = (struct task){0};
    }
}

static void attach_thread(struct thread *thread)
{
    if (!waits_are_on() || !stack_context_own)
        return;
    struct watch *watch = thread->watch;
    if (!watch)
        watch = pages_get_for_thread(sizeof *watch + 2 * sizeof(frame_id) * (most_frames + 1));
    if (!watch) {
        losses_add(LOSS_STACKS_NO_MEMORY, 1);
        return;
    }
    backtrace_empty(NULL, NULL);
    lock_enter(&watch->lock);
    watch->thread = thread;
    watch->tid = thread->tid;
    watch->born_ns = watch->named_ns = events_now();
    watch->account =
        (struct wait_account){.clock_ns = watch->born_ns, .cpu_ns = watch_cpu_ns(watch)};
    watch->stopped_ns = stops_total_ns();
    watch->owed_ns = 0;
    watch->place.pc = 0;
    watch->is_recording = !(recording_state() & RECORDING_OFF);
    watch->knows_ready = false;
    watch->seen_ns = watch->waking_until_ns = 0;
    watch->shared_balance_ns = NULL;
    watch->unknown_cause = NO_LOSS;
    watch->wait.frames = (frame_id *)(watch + 1) + 1;
    watch->run.frames = watch->wait.frames + most_frames + 1;
    watch->wait.frames[-1] = watch->run.frames[-1] = FRAME_NO_CPU;
    set_place(&watch->wait, NULL);
    set_place(&watch->run, NULL);
    lock_leave(&watch->lock);
    STORE(thread->watch, watch);
}

static struct watch *own_watch(void)
{
    return thread_current() ? thread_current()->watch : NULL;
}

static void begin_thread(struct thread *thread, uintptr_t function)
{
    struct watch *watch = thread->watch;
    if (watch)
        STORE(watch->shared_balance_ns,
              &shared_balances_ns[function % COUNT_OF(shared_balances_ns)]);
}

/* Brings the thread's watch up to date, and gives it to `use` unless the thread has ended. */
static void update(const struct thread *thread, void (*use)(struct watch *))
{
    struct watch *watch = LOAD(thread->watch);
    if (!watch)
        return;
    lock_enter(&watch->lock);
    if (watch_catch_up(watch) && use)
        use(watch);
    lock_leave(&watch->lock);
}

/* Reads the thread's name and CPU clock now, since that is impossible once it has ended. */
static void end_thread(struct thread *thread)
{
    if (thread->watch)
        backtrace_empty(NULL, NULL);
    update(thread, NULL);
}

void waits_stop_watching(void)
{
    if (!own_watch())
        return;
    signal_mask mask = mask_block_all();
    backtrace_empty(NULL, NULL);
    update(thread_current(), watch_see_end);
    mask_restore(mask);
}

static void sample_thread(struct thread *thread, const struct stack *stack, uint64_t ns)
{
    (void)ns;
    struct watch *watch = thread->watch;
    if (!watch || !lock_try(&watch->lock))
        return;
    set_place(&watch->run, stack);
    watch->has_new_run = true;
    watch->waking_until_ns = 0;
    lock_leave(&watch->lock);
}

static void update_all(void (*use)(struct watch *))
{
    for (const struct thread *thread = threads_first(); thread; thread = thread->next)
        update(thread, use);
}

static void recording_changed(void)
{
    if (waits_are_on())
        update_all(NULL);
}

/* For a thread that lives on: leaves it a small balance, and keeps its names from being swept. */
static void add_so_far(struct watch *watch)
{
    const struct stack_context *context = watch->thread->stack_context;
    add_pending(watch);
    add_unknown(watch, wait_account_take_excess(&watch->account, slack_ns()));
    stack_names_keep(&(struct stack){watch->wait.frames, watch->wait.depth, LOAD(context->number),
                                     watch->wait.tags});
    stack_names_keep(&(struct stack){watch->run.frames, watch->run.depth, 0, watch->run.tags});
}

static bool collect(enum purpose purpose)
{
    if (!waits_are_on())
        return false;
    update_all(purpose == PURPOSE_LAST ? watch_see_end : add_so_far);
    for (size_t i = 0; i < COUNT_OF(shared_balances_ns); i++) {
        int64_t surplus = LOAD(shared_balances_ns[i]) - (purpose == PURPOSE_LAST ? 0 : slack_ns());
        if (surplus > 0) {
            FETCH_ADD(shared_balances_ns[i], -surplus);
            add_unknown(NULL, (uint64_t)surplus);
        }
    }
    return timed_stacks_collect(&stacks);
}

void waits_add_syscall_name(struct text *text, uint64_t value)
{
    int call = (int)value - FIRST_CALL;
    const char *name = call == TASK_NO_CALL ? NAME_NO_CALL : task_call_name(call);
    if (name)
        text_add(text, "%s", name);
    else
        text_add(text, "%u", (unsigned)call);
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

static void forget_balance(struct watch *watch)
{
    watch->account.balance_ns = 0;
    watch->account.unseen_ns = 0;
    watch->knows_ready = false;
}

static void forget_shared_balances(void)
{
    for (size_t i = 0; i < COUNT_OF(shared_balances_ns); i++)
        STORE(shared_balances_ns[i], 0);
}

static void reset(void)
{
    update_all(forget_balance);
    forget_shared_balances();
}

static void after_fork(void)
{
    if (!waits_are_on())
        return;
    timed_stacks_after_fork(&stacks);
    forget_shared_balances();
    look_interval_ns = WAITS_SHORTEST_INTERVAL_NS;
    rest_ns = 0;
    stops_after_fork();
    if (!own_watch())
        return;
    forget_thread(thread_current());
    attach_thread(thread_current());
}

const struct source waits_source = {
    .type_count = 2,
    .types = {TYPE_WAIT, TYPE_WALL},
    .collect = collect,
    .visit = visit,
    .commit = commit,
    .after_fork = after_fork,
    .start = start,
    .is_on = waits_are_on,
    .reset = reset,
    .recording_changed = recording_changed,
    .forget_thread = forget_thread,
    .retire_thread = retire_thread,
    .attach_thread = attach_thread,
    .begin_thread = begin_thread,
    .sample_thread = sample_thread,
    .end_thread = end_thread,
};
