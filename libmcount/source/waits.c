#include "libmcount/source/waits.h"

#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/names.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"
#include "libmcount/thread/recording.h"

/* What a thread waited for: FRAME_NO_CPU, FRAME_UNKNOWN, or this plus a system call's number. */
enum { FIRST_CALL = FRAME_FIRST_NAME - TASK_NO_CALL };

/* In looks: how far chance may take a balance, how long a wait counts as recent, and how far apart
 * waits count as frequent. */
enum { SLACK = 16, RECENT = 3, FREQUENT = 64 };

/* A thread that has used less CPU time than this since a wait may have had no sample. */
#define WAKING_NS (4 * NS_PER_MS)

static uint32_t most_frames; /* 0 if waits are not recorded */
static struct shared_stacks stacks;
static struct shared_events timed;
static _Alignas(8) uint64_t pace_ns = WAITS_FASTEST_PACE_NS;

/* A thread may end before any look has met it. Those of its kind that were met stand for it. */
static _Alignas(8) int64_t kinds_owed_ns[251];

static bool start(const struct settings *settings)
{
    if (!settings->wall)
        return true;
    if (!shared_stacks_open(&stacks))
        return false;
    if (settings->timeline && !shared_events_start(&timed))
        message("ignoring MCOUNT_TIMELINE for waits: out of memory");
    most_frames = settings->depth;
    return true;
}

bool waits_are_on(void)
{
    return most_frames > 0 && stacks_are_on();
}

void waits_set_pace(uint64_t ns)
{
    STORE(pace_ns, ns);
}

static int64_t slack_ns(void)
{
    return (int64_t)(SLACK * LOAD(pace_ns));
}

/* `watch` may be NULL. `end_ns` is 0 for time that has no place on the timeline. */
static void add(const struct watch *watch, struct wait_place place, uint64_t ns, uint64_t end_ns)
{
    if (ns == 0)
        return;
    stack_names_enter();
    struct stack stack = {place.frames, place.depth, 0};
    if (watch)
        stack.thread = stack_context_renumber(watch->thread->stack_context, watch->tid, NULL);
    if (!timed.buffer.bytes || !end_ns ||
        !shared_events_add_sample(&timed, &stack, ns, 0, end_ns)) {
        lock_enter(&stacks.lock);
        shared_stacks_add_locked(&stacks, &stack, &(struct weights){{ns}});
        lock_leave(&stacks.lock);
    }
    stack_names_leave();
}

static void add_unknown(const struct watch *watch, uint64_t ns)
{
    add(watch, (struct wait_place){(frame_id[]){FRAME_UNKNOWN, FRAME_UNKNOWN}, 2}, ns, 0);
}

static void add_pending(struct watch *watch)
{
    if (watch->unknown_cause != LOSS_KINDS)
        losses_add(watch->unknown_cause, watch->account.pending_ns);
    add(watch, watch->wait, watch->account.pending_ns, watch->seen_ns);
    watch->account.pending_ns = 0;
}

/* With no stack, the place is unknown. */
static void set_place(struct wait_place *place, frame_id cause, const struct stack *stack)
{
    uint32_t depth = stack ? stack->depth : 1;
    place->depth = depth < most_frames ? depth + 1 : most_frames;
    place->frames[0] = cause;
    for (uint32_t i = 1; i < place->depth; i++)
        place->frames[i] = stack ? stack->frames[i - 1] : FRAME_UNKNOWN;
    if (depth >= most_frames)
        place->frames[most_frames - 1] = FRAME_TRUNCATED;
}

static bool was_just_seen(const struct watch *watch)
{
    return watch->account.clock_ns - watch->seen_ns <= RECENT * LOAD(pace_ns);
}

void watch_see_end(struct watch *watch)
{
    struct wait_account *account = &watch->account;
    bool is_brief = (int64_t)(account->clock_ns - watch->born_ns) < slack_ns();
    int64_t *kinds = is_brief && watch->unknown_cause == LOSS_KINDS ? watch->kinds_owed_ns : NULL;
    if (kinds && watch->seen_ns) {
        int64_t share = LOAD(*kinds) < slack_ns() ? LOAD(*kinds) : slack_ns();
        FETCH_ADD(*kinds, -share);
        account->owed_ns += share;
    }
    if (account->owed_ns < 0 || was_just_seen(watch) || (kinds && watch->seen_ns))
        wait_account_pay(account, account->owed_ns);
    add_pending(watch);
    if (kinds)
        FETCH_ADD(*kinds, account->owed_ns);
    else
        add_unknown(watch, wait_account_take_excess(account, 0));
    watch->tid = 0;
}

static uint64_t read_cpu_ns(const struct watch *watch)
{
    return sys_clock_ns(sys_thread_clock(watch->tid));
}

static void take_reading(struct watch *watch, uint64_t now_ns, uint64_t cpu_ns)
{
    wait_account_read(&watch->account, now_ns, cpu_ns, watch->is_recording);
    if (watch->account.is_waiting && watch->is_recording)
        watch->seen_ns = now_ns;
    bool is_recording = !(recording_state() & RECORDING_OFF);
    if (watch->account.is_waiting && watch->is_recording && !is_recording)
        add_pending(watch); /* or on the timeline it would reach into the pause */
    watch->is_recording = is_recording;
    watch->knows_ready &= is_recording;
}

bool watch_catch_up(struct watch *watch)
{
    uint64_t cpu_ns = watch->tid ? read_cpu_ns(watch) : 0;
    if (cpu_ns > 0 && cpu_ns >= watch->account.cpu_ns)
        take_reading(watch, events_now(), cpu_ns);
    else if (watch->tid)
        watch_see_end(watch);
    return watch->tid;
}

bool watch_is_current(const struct watch *watch)
{
    return read_cpu_ns(watch) == watch->account.cpu_ns;
}

void watch_see_wait(struct watch *watch, const struct stack *stack, int call)
{
    add_pending(watch);
    set_place(&watch->wait, (frame_id)(FIRST_CALL + call), stack);
    watch->unknown_cause = LOSS_KINDS;
    struct wait_account *account = &watch->account;
    wait_account_begin_wait(account, slack_ns());
    /* Waits of a few microseconds mostly end before a look does. Those that are seen stand for
     * them. */
    if (watch->seen_ns && account->clock_ns - watch->seen_ns < FREQUENT * LOAD(pace_ns) &&
        account->owed_ns > slack_ns())
        wait_account_pay(account, account->owed_ns - slack_ns());
    watch->seen_ns = account->clock_ns;
    watch->waking_until_ns = account->cpu_ns + WAKING_NS;
}

void watch_see_nothing(struct watch *watch, enum loss reason)
{
    if (watch->unknown_cause != reason || timed.buffer.bytes)
        add_pending(watch);
    set_place(&watch->wait, FRAME_UNKNOWN, NULL);
    watch->unknown_cause = reason;
    watch->seen_ns = watch->account.clock_ns;
    wait_account_pay(&watch->account, watch->account.owed_ns);
    watch->account.is_waiting = true;
}

/* The kernel does not say where a thread stands that is ready to run. It is put where it was last
 * seen: at work, or in the wait that it is waking from. */
static void add_ready(struct watch *watch, uint64_t ns)
{
    bool is_waking = !watch->has_new_run && watch->unknown_cause == LOSS_KINDS &&
                     (was_just_seen(watch) || watch->account.cpu_ns < watch->waking_until_ns);
    struct wait_place place = is_waking ? watch->wait : watch->run;
    frame_id cause = place.frames[0];
    place.frames[0] = FRAME_NO_CPU;
    add(watch, place, ns, watch->account.clock_ns);
    place.frames[0] = cause;
    watch->account.owed_ns -= (int64_t)ns;
}

void watch_end_look(struct watch *watch, const uint64_t *ready_ns)
{
    if (ready_ns && watch->knows_ready && *ready_ns > watch->ready_ns)
        add_ready(watch, *ready_ns - watch->ready_ns);
    watch->knows_ready = ready_ns;
    watch->ready_ns = ready_ns ? *ready_ns : 0;
    watch->has_new_run = false;
    watch->account.unseen_ns = 0;
    if (watch->account.is_waiting) /* else it may be ready, which is told only afterwards */
        add_unknown(watch, wait_account_take_excess(&watch->account, slack_ns()));
}

void waits_take_over(struct thread *thread)
{
    struct watch *watch = thread->watch;
    if (!watch)
        return;
    lock_enter(&watch->lock);
    if (watch->tid)
        watch_see_end(watch);
    lock_leave(&watch->lock);
}

void waits_forget(struct thread *thread)
{
    struct watch *watch = thread->watch;
    if (watch) {
        watch->tid = 0;
        watch->task = (struct task){0};
    }
}

void waits_attach(struct thread *thread)
{
    if (!waits_are_on() || !stack_context_own)
        return;
    struct watch *watch = thread->watch;
    if (!watch)
        watch = pages_get_for_thread(sizeof *watch + 2 * sizeof(frame_id) * most_frames);
    if (!watch) {
        losses_add(LOSS_STACKS_NO_MEMORY, 1);
        return;
    }
    backtrace_empty(NULL, NULL);
    lock_enter(&watch->lock);
    watch->thread = thread;
    watch->tid = thread->tid;
    watch->born_ns = watch->named_ns = events_now();
    watch->account = (struct wait_account){watch->born_ns, read_cpu_ns(watch), 0, 0, 0, false};
    watch->is_recording = !(recording_state() & RECORDING_OFF);
    watch->knows_ready = false;
    watch->seen_ns = watch->waking_until_ns = 0;
    watch->kinds_owed_ns = NULL;
    watch->unknown_cause = LOSS_KINDS;
    watch->wait.frames = (frame_id *)(watch + 1);
    watch->run.frames = watch->wait.frames + most_frames;
    set_place(&watch->wait, FRAME_UNKNOWN, NULL);
    set_place(&watch->run, FRAME_NO_CPU, NULL);
    lock_leave(&watch->lock);
    STORE(thread->watch, watch);
}

static struct watch *own_watch(void)
{
    return thread_current() ? thread_current()->watch : NULL;
}

void waits_begin_thread(uintptr_t function)
{
    struct watch *watch = own_watch();
    if (watch)
        STORE(watch->kinds_owed_ns, &kinds_owed_ns[function % COUNT_OF(kinds_owed_ns)]);
}

void waits_end_thread(bool for_good)
{
    struct watch *watch = own_watch();
    if (!watch)
        return;
    lock_take(&watch->lock);
    backtrace_empty(NULL, NULL);
    if (watch_catch_up(watch) && for_good)
        watch_see_end(watch);
    lock_release(&watch->lock);
}

void waits_note_run(const struct stack *stack)
{
    struct watch *watch = own_watch();
    if (!watch || !lock_try(&watch->lock))
        return;
    set_place(&watch->run, FRAME_NO_CPU, stack);
    watch->has_new_run = true;
    watch->waking_until_ns = 0;
    lock_leave(&watch->lock);
}

/* Brings each watch up to date, and gives it to `use` unless its thread has ended. */
static void for_each_watch(void (*use)(struct watch *))
{
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        struct watch *watch = LOAD(thread->watch);
        if (!watch)
            continue;
        lock_enter(&watch->lock);
        if (watch_catch_up(watch) && use)
            use(watch);
        lock_leave(&watch->lock);
    }
}

void waits_follow_recording(void)
{
    if (!waits_are_on())
        return;
    signal_mask mask = mask_block_all();
    for_each_watch(NULL);
    mask_restore(mask);
}

/* The balance stays, for later looks to settle. So do the places, and the names in them. */
static void add_so_far(struct watch *watch)
{
    const struct stack_context *context = watch->thread->stack_context;
    add_pending(watch);
    add_unknown(watch, wait_account_take_excess(&watch->account, slack_ns()));
    stack_names_keep(
        &(struct stack){watch->wait.frames + 1, watch->wait.depth - 1, LOAD(context->number)});
    stack_names_keep(&(struct stack){watch->run.frames + 1, watch->run.depth - 1, 0});
}

static bool collect(enum purpose purpose)
{
    if (!waits_are_on())
        return false;
    for_each_watch(purpose == PURPOSE_LAST ? watch_see_end : add_so_far);
    for (size_t i = 0; i < COUNT_OF(kinds_owed_ns); i++) {
        int64_t surplus = LOAD(kinds_owed_ns[i]) - (purpose == PURPOSE_LAST ? 0 : slack_ns());
        if (surplus > 0) {
            FETCH_ADD(kinds_owed_ns[i], -surplus);
            add_unknown(NULL, (uint64_t)surplus);
        }
    }
    shared_stacks_copy(&stacks);
    return shared_events_copy(&timed) || shared_stacks_next_copied(&stacks, NULL);
}

static void give(const struct sample_visitor *visitor, struct stack stack, uint64_t ns,
                 const struct event *event)
{
    const uint64_t values[] = {ns, 0};
    struct sample sample = {stack, values, event, NULL};
    frame_id cause = stack.frames[0];
    char number[16];
    if (cause >= FIRST_CALL + TASK_NO_CALL) {
        int call = (int)(cause - FIRST_CALL);
        struct text text = text_in(number, sizeof number);
        text_add(&text, "%u", (unsigned)call);
        sample.syscall = call == TASK_NO_CALL ? NAME_NO_CALL : task_call_name(call);
        sample.syscall = sample.syscall ? sample.syscall : number;
    }
    if (cause != FRAME_NO_CPU && cause != FRAME_DISCARDED)
        sample.stack = (struct stack){stack.frames + 1, stack.depth - 1, stack.thread};
    visitor->visit(&sample, visitor->context);
}

static void visit(const struct window *window, const struct sample_visitor *visitor)
{
    (void)window;
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(&stacks, entry));)
        give(visitor, stack_of_entry(entry), entry->weights.of[0], NULL);
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(&timed, &position));)
        give(visitor, stack_of_event(event), event->amount_ns, event);
}

static void commit(const struct window *window)
{
    (void)window;
    shared_stacks_forget_copied(&stacks, 1);
    shared_events_forget_copied(&timed);
}

static void forget_balance(struct watch *watch)
{
    watch->account.owed_ns = 0;
    watch->account.unseen_ns = 0;
    watch->knows_ready = false;
}

static void forget_kinds(void)
{
    for (size_t i = 0; i < COUNT_OF(kinds_owed_ns); i++)
        STORE(kinds_owed_ns[i], 0);
}

static void reset(void)
{
    for_each_watch(forget_balance);
    forget_kinds();
}

static void after_fork(void)
{
    if (!waits_are_on())
        return;
    shared_stacks_after_fork(&stacks);
    shared_events_after_fork(&timed);
    forget_kinds();
    pace_ns = WAITS_FASTEST_PACE_NS;
    if (!own_watch())
        return;
    waits_forget(thread_current());
    waits_attach(thread_current());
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
};
