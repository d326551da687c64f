#include "libmcount/entry/watcher.h"

#include "libmcount/base/hash.h"
#include "libmcount/code/areas.h"
#include "libmcount/entry/holders.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/backtrace.h"
#include "libmcount/stack/names.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/thread/board.h"
#include "libmcount/thread/recording.h"
#include "libmcount/thread/stops.h"

#include <sys/prctl.h>

/* Looking takes 1/64 of a core at most, or 1/32 if there are many threads. */
enum { NAP_FACTOR = 64, NAP_FACTOR_WITH_MANY = 32, MANY_THREADS = 100 };

enum { MOST_TRIES = 3, LONGEST_TURN_NS = 60000, COSTLIEST_TURN_NS = 4000000 };

#define NAMING_NS (100 * NS_PER_MS)
#define RESTING_STEP_NS (8 * NS_PER_MS)
#define LONGEST_REST_NS (200 * NS_PER_MS)

static struct stack_context *context; /* room to walk in */
static enum loss_kind obstacle;       /* why no thread's stack can be read, or NO_LOSS */

/* A round looks at each thread once, in one turn or several. Turns are short because we may be on
 * the program's CPU: a thread that wakes meanwhile cannot run, and its wait would be missed. */
static struct round {
    const struct thread *next;
    uint64_t began_ns, mean_ns;
    uint64_t threads_passed, thread_count; /* in this round, and in the last */
} this_round;

static struct turn {
    uint64_t began_ns;
    uint64_t holders_ns;       /* when it looked at the holders, less all stops */
    uint64_t used_ns, mean_ns; /* of CPU time: by all turns, and by one */
} turn;

/* While no thread of the process moves, looks grow rarer; see rest_for. */
static struct stillness {
    uint64_t since_ns;
    uint64_t rest_ns; /* by which the last nap was made longer */
} stillness;

struct sighting {
    struct watch *watch;
    struct task_place place;
    bool has_moved; /* the thread ran while its stack was read */
};

/* After a stop, a call with a time limit goes on under another number, with the same arguments. */
static int original_call(const struct task_place *place, const struct task_place *before)
{
    enum { MOST_CLOCKS = 16 };
    if (place->call != SYS_restart_syscall)
        return place->call;
    if (place->pc == before->pc && place->sp == before->sp)
        return before->call;
    return place->arguments[0] < MOST_CLOCKS && place->arguments[2] >= PROBE_PAGE_BYTES &&
                   place->arguments[1] == 0
               ? SYS_clock_nanosleep
               : place->call;
}

static void see(const struct stack *stack, void *argument)
{
    struct sighting *sighting = argument;
    struct watch *watch = sighting->watch;
    sighting->has_moved = !watch_is_current(watch);
    if (sighting->has_moved)
        return;
    watch->place = sighting->place;
    if (stack->frames[0] != FRAME_PROFILER) /* our own locks are not the program's */
        watch->awaited = blocking_identify(&watch->place);
    watch_see_wait(watch, stack, watch->place.call, watch->awaited.tag);
}

static void find_stack(struct sighting *sighting)
{
    struct watch *watch = sighting->watch;
    sighting->place.pc = areas_original(sighting->place.pc);
    sighting->place.call = original_call(&sighting->place, &watch->place);
    backtrace_of_other(context, watch->thread->stack_context, &sighting->place, see, sighting);
}

/* False if the thread was in a wait that ended too soon. */
static bool find(struct watch *watch)
{
    struct sighting sighting = {.watch = watch};
    watch->awaited = (struct awaited){0};
    int error = obstacle == NO_LOSS ? task_find(&watch->task, &sighting.place) : 0;
    if (obstacle != NO_LOSS)
        watch_see_nothing(watch, obstacle);
    else if (error && watch_catch_up(watch))
        watch_see_nothing(watch, error == -ENOENT   ? LOSS_NS_WAITS_NO_PROC
                                 : error == -EACCES ? LOSS_NS_WAITS_PROC_CLOSED
                                                    : LOSS_NS_WAITS_REFUSED);
    else if (sighting.place.state == TASK_HAS_ENDED)
        watch_see_end(watch);
    else if (sighting.place.state == TASK_WAITS)
        find_stack(&sighting);

    return !sighting.has_moved;
}

/* What the look has added to the thread's wait also counts for its lock. */
static void weigh_lock(struct watch *watch)
{
    int64_t ns = watch->account.given_ns - watch->owed_ns;
    if (ns <= 0 || !watch->account.is_waiting)
        return;
    watch->owed_ns = watch->account.given_ns;
    blocking_add_waiting(&watch->awaited, (uint64_t)ns);
}

/* Threads are mostly named early in their lives. An idle one is asked ever less often. */
static void update_name(struct watch *watch, bool has_run)
{
    uint64_t since = watch->account.clock_ns - watch->named_ns;
    if (since / 4 < watch->named_ns - watch->born_ns && !(has_run && since > NAMING_NS))
        return;
    char name[TASK_NAME_BYTES];
    watch->named_ns = watch->account.clock_ns;
    if (obstacle != NO_LOSS || !task_name(&watch->task, name))
        return;
    stack_names_enter();
    stack_context_renumber(watch->thread->stack_context, watch->tid, name);
    stack_names_leave();
}

/* Opens a new thread's files, also during a pause: later the process may have lost the right to. */
static void open_files(struct watch *watch)
{
    if (obstacle == NO_LOSS && watch->task.tid != watch->tid)
        task_become(&watch->task, watch->tid);
}

/* Where threads are many, one that has waited for long is left alone for a small part of that time.
 * That leaves more looks for the others. */
static bool can_be_skipped(const struct watch *watch)
{
    enum { PART = 32, NS_FOR_EACH_THREAD = 200000 };
    const struct wait_account *account = &watch->account;
    uint64_t since = turn.began_ns - account->clock_ns;
    return account->is_waiting && since < (account->clock_ns - watch->found_ns) / PART &&
           since < this_round.thread_count * NS_FOR_EACH_THREAD;
}

static void look_at_moved(struct watch *watch)
{
    stillness.since_ns = turn.began_ns;
    for (int tries = 1; !find(watch) && tries < MOST_TRIES && watch_catch_up(watch); tries++)
        continue;
    watch->found_ns = watch->account.clock_ns;
    uint64_t ready_ns = 0;
    if (!watch->tid)
        return;
    weigh_lock(watch);
    bool knows_ready = obstacle == NO_LOSS && task_ready_ns(&watch->task, &ready_ns);
    watch_end_look(watch, knows_ready ? &ready_ns : NULL);
    update_name(watch, true);
}

static void look_at(struct watch *watch)
{
    if (watch->tid && can_be_skipped(watch))
        return;
    watch_catch_up(watch);
    open_files(watch);
    bool counts = watch->tid && watch->is_recording;
    bool has_run = counts && !watch->account.is_waiting;
    watch->busy_looks = has_run ? watch->busy_looks + 1 : 0;
    if (has_run) {
        look_at_moved(watch);
    } else if (counts) {
        weigh_lock(watch);
        update_name(watch, false);
    }
}

/* Skips a watch whose lock is held. */
static void with_watch(const struct thread *thread, void (*use)(struct watch *))
{
    struct watch *watch = LOAD(thread->watch);
    if (!watch || !lock_try(&watch->lock))
        return;
    use(watch);
    lock_leave(&watch->lock);
}

uint64_t watcher_begin(bool has_own_descriptors)
{
    context = context ? context : stack_context_new();
    uintptr_t word = 0;
    bool can_copy = sys_copy(&word, (uintptr_t)&context, sizeof word) == sizeof word;
    obstacle = has_own_descriptors && can_copy && context ? NO_LOSS : LOSS_NS_WAITS_REFUSED;
    /* With timer slack the kernel would wake us together with the program's threads. */
    SYS(prctl, PR_SET_TIMERSLACK, 1);
    for (const struct thread *thread = threads_first(); thread; thread = thread->next)
        with_watch(thread, open_files);
    this_round = (struct round){.began_ns = events_now(), .mean_ns = WAITS_SHORTEST_INTERVAL_NS};
    turn = (struct turn){0};
    stillness = (struct stillness){this_round.began_ns, 0};
    if (obstacle == NO_LOSS)
        stops_begin();
    return WAITS_SHORTEST_INTERVAL_NS / 2;
}

static uint64_t average(uint64_t mean, uint64_t latest)
{
    return (mean * 7 + latest) / 8;
}

static bool needs_new_turn(const struct watch *watch)
{
    return watch && watch->busy_looks > 1 && events_now() - turn.began_ns > LONGEST_TURN_NS;
}

/* Holders are looked at in every turn, since a round may take far longer than a hold. */
static void look_at_holders(void)
{
    uint64_t now_ns = events_now() - stops_total_ns();
    uint64_t ns = turn.holders_ns ? excess(now_ns, turn.holders_ns) : 0;
    turn.holders_ns = now_ns;
    if (ns > 0 && obstacle == NO_LOSS && !(recording_state() & RECORDING_OFF))
        holders_look(context, least(ns, LONGEST_REST_NS));
}

static void take_turn(void)
{
    look_at_holders();
    turn.began_ns = events_now();
    if (!this_round.next) {
        uint64_t ns = excess(turn.began_ns - this_round.began_ns, stillness.rest_ns);
        this_round = (struct round){threads_first(), turn.began_ns,
                                    average(this_round.mean_ns, least(ns, NS_PER_SECOND)), 0,
                                    this_round.threads_passed};
        waits_set_look_interval(this_round.mean_ns);
        if (blocking_begin_round(this_round.mean_ns))
            stillness.since_ns = turn.began_ns;
    }
    if (!this_round.next)
        return;
    do {
        with_watch(this_round.next, look_at);
        this_round.next = this_round.next->next;
        this_round.threads_passed++;
    } while (this_round.next && !needs_new_turn(LOAD(this_round.next->watch)));
}

/* The processes of a job in which nothing moves share one series of looks, so that a hundred cost
 * little more than one. A wait is still right to a small part of its length. */
static uint64_t rest_for(uint64_t nap)
{
    enum { PART = 8 };
    uint64_t most = (turn.began_ns - stillness.since_ns) / PART;
    if (this_round.next || most <= nap)
        return 0;
    return excess(least(board_take_turn(RESTING_STEP_NS, LONGEST_REST_NS), most), nap);
}

uint64_t watcher_look(void)
{
    stops_before_work();
    take_turn();
    stops_check();
    uint64_t cost_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) - turn.used_ns;
    turn.used_ns += cost_ns;
    sampler_record_own(cost_ns);
    /* A longer turn included writing a profile or a first look at many threads, so it is capped. */
    turn.mean_ns = average(turn.mean_ns, least(cost_ns, COSTLIEST_TURN_NS));
    uint64_t nap =
        turn.mean_ns * (this_round.thread_count > MANY_THREADS ? NAP_FACTOR_WITH_MANY : NAP_FACTOR);
    nap = greatest(nap, WAITS_SHORTEST_INTERVAL_NS);
    stillness.rest_ns = rest_for(nap);
    waits_set_rest(stillness.rest_ns);
    /* The length is random, so that the looks cannot fall in step with the program. */
    return stillness.rest_ns + nap / 2 + (hash_mix(turn.began_ns, cost_ns) >> 16) % nap;
}
