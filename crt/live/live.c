#include "crt/live/live.h"

#include "crt/live/readers.h"
#include "crt/live/search.h"
#include "crt/live/socket.h"
#include "crt/live/socket_file.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/event.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/profile/snapshot.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/stops.h"

#include <fcntl.h>
#include <poll.h>

/* Other threads cannot reach our descriptors, so they wake us with a signal, which we read from a
 * signalfd. The C libraries keep this one for themselves and send it only to threads of their
 * choice, so blocking it here takes nothing from the program. */
enum { WAKING_SIGNAL = 32 };

/* However fast readers ask, answering takes at most 1/COST_FACTOR of a core: after each answer the
 * thread rests, and reads no requests meanwhile. */
enum { COST_FACTOR = 8 };

#define LEAST_REST_NS (2 * NS_PER_MS)
#define FLUSH_TIMEOUT_NS (250 * NS_PER_MS) /* for an ending process to send its data */

enum { WAKE_FD, LISTENER, FIRST_READER };

static bool is_on;
static bool looks_for_readers = true; /* false in a child whose parent had no readers */
static const struct ancestry *ancestry;
static int wake_fd, listener;
static int serving_thread; /* or 0 */
static uint64_t rest_end_ns;
static bool has_ended, exec_has_failed; /* guarded by the snapshot lock */
static flag wake_is_pending, is_all_sent = true;

bool live_wake(void)
{
    int thread = LOAD(serving_thread);
    if (!thread || EXCHANGE(wake_is_pending, true) ||
        SYS(tgkill, sys_pid(), thread, WAKING_SIGNAL) == 0)
        return true;
    STORE(wake_is_pending, false);
    return false;
}

static void before_commit(const struct snapshot *snapshot, bool forgets_losses)
{
    if (!readers_exist())
        return;
    readers_before_commit(snapshot, forgets_losses);
    live_wake();
}

void live_start(bool is_wanted)
{
    is_on = is_wanted && stacks_are_on();
    if (is_on)
        snapshots_announce_commits(before_commit);
}

bool live_is_on(void)
{
    return is_on;
}

void live_after_fork(void)
{
    if (!is_on)
        return;
    looks_for_readers = readers_exist() || !serving_thread;
    serving_thread = 0;
    rest_end_ns = 0;
    has_ended = exec_has_failed = false;
    wake_is_pending = false;
    is_all_sent = true;
    readers_after_fork();
}

/* The process listens before it searches, and so does a reader. So one always finds the other. */
int live_open(void)
{
    signal_mask waking = mask_of(WAKING_SIGNAL);
    mask_change(SIG_BLOCK, waking);
    wake_fd = socket_move_up(SYS(signalfd4, -1, &waking, sizeof waking, O_NONBLOCK | O_CLOEXEC));
    ancestry = ancestry_learn();
    listener = wake_fd < 0 ? wake_fd : socket_listen(ancestry);
    if (listener < 0)
        return listener;
    STORE(serving_thread, sys_tid());
    if (looks_for_readers)
        search_for_readers(ancestry);
    return 0;
}

/* Fills in what to poll for, and returns the deadline. No requests are read during a rest, nor from
 * a reader that has data still to be sent to it. */
static uint64_t plan_wait(struct pollfd *wanted, bool is_resting)
{
    uint64_t until = is_resting ? rest_end_ns : UINT64_MAX;
    wanted[WAKE_FD] = (struct pollfd){wake_fd, POLLIN, 0};
    wanted[LISTENER] = (struct pollfd){is_resting || has_ended ? -1 : listener, POLLIN, 0};
    for (size_t i = 0; i < MOST_READERS; i++) {
        const struct reader *reader = &readers[i];
        short events = (short)(reader_is_behind(reader) ? POLLOUT : is_resting ? 0 : POLLIN);
        wanted[FIRST_READER + i] = (struct pollfd){reader->socket ? reader->socket : -1, events, 0};
        if (reader->socket && !is_resting)
            until = least(until, reader->lease_end_ns);
    }
    return until;
}

static void accept_readers(void)
{
    int socket = 0;
    for (int i = 0; i < 2 * MOST_READERS && (socket >= 0 || socket == -EPERM); i++)
        if ((socket = socket_accept(listener)) >= 0)
            readers_admit(socket, false);
}

static void receive_requests(const struct pollfd *wanted)
{
    uint64_t before_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    bool has_input = wanted[LISTENER].revents;
    for (size_t i = 0; i < MOST_READERS; i++) {
        short events = wanted[FIRST_READER + i].revents;
        has_input |= events & POLLIN;
        if (events & (POLLHUP | POLLERR))
            readers[i].is_lost = true;
        else if (events & POLLIN)
            reader_receive(&readers[i]);
    }
    if (!has_input || has_ended)
        return;
    readers_answer();
    if (wanted[LISTENER].revents)
        accept_readers();
    uint64_t rest_ns = (COST_FACTOR - 1) * (sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns);
    rest_end_ns = sys_clock_ns(CLOCK_MONOTONIC) + greatest(rest_ns, LEAST_REST_NS);
}

/* `listened_ns` is when the poll for requests began, or 0 during a rest. Leases are compared with
 * that and not with the present time, so that none runs out because this process was stopped. */
static void handle_events(const struct pollfd *wanted, uint64_t listened_ns)
{
    char signal_details[128];
    if (wanted[WAKE_FD].revents) {
        SYS(read, wake_fd, signal_details, sizeof signal_details);
        (void)EXCHANGE(wake_is_pending, false);
    }
    receive_requests(wanted);
    if (exec_has_failed && !has_ended)
        listener = socket_renew(listener, ancestry);
    exec_has_failed = false;
    bool is_behind = false;
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++) {
        reader_send(reader);
        reader->is_lost |= reader->socket && (reader->lease_end_ns <= listened_ns ||
                                              (has_ended && !reader_is_behind(reader)));
        is_behind |= reader_is_behind(reader);
    }
    readers_prune();
    if (!is_behind && !LOAD(is_all_sent))
        event_set(&is_all_sent);
}

void live_serve(uint64_t most_ns)
{
    struct pollfd wanted[FIRST_READER + MOST_READERS] = {{0}};
    snapshot_lock();
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
    bool is_resting = now < rest_end_ns;
    uint64_t until = plan_wait(wanted, is_resting);
    snapshot_unlock();

    uint64_t ns = until == UINT64_MAX ? most_ns : least(most_ns, excess(until, now));
    struct sys_time timeout = sys_time_from_ns(ns);
    size_t used = COUNT_OF(wanted); /* ppoll takes no more than the limit on descriptors */
    while (used > 1 && wanted[used - 1].fd < 0)
        used--;
    stops_before_sleep(ns);
    long count = SYS(ppoll, wanted, used, ns == UINT64_MAX ? NULL : &timeout, NULL, 0);
    stops_check();
    if (count < 0 && count != -EINTR) /* a sandbox, or a very low limit */
        sys_sleep_ns(least(most_ns, FLUSH_TIMEOUT_NS));
    if (count <= 0 && until == UINT64_MAX)
        return;
    snapshot_lock();
    handle_events(wanted, is_resting ? 0 : now);
    snapshot_unlock();
}

static void report_end(void *kind)
{
    readers_report_end(*(enum live_kind *)kind);
}

void live_report_end(enum live_end end)
{
    if (is_on && !has_ended && readers_exist()) {
        own_stack_call(report_end, &(enum live_kind){end == LIVE_END_EXEC ? LIVE_EXEC : LIVE_LAST});
        STORE(is_all_sent, false);
    }
    if (end != LIVE_END_POSSIBLE) {
        exec_has_failed = false;
        socket_file_remove();
    }
    has_ended |= end == LIVE_END_CERTAIN;
}

void live_after_failed_exec(void)
{
    if (!is_on)
        return;
    snapshot_lock();
    readers_after_failed_exec();
    exec_has_failed = true;
    live_wake();
    snapshot_unlock();
}

void live_await_sending(void)
{
    if (!LOAD(is_all_sent) && live_wake())
        event_await(&is_all_sent, FLUSH_TIMEOUT_NS);
}

void live_close(void)
{
    snapshot_lock();
    live_report_end(LIVE_END_CERTAIN);
    snapshot_unlock();
    uint64_t end_ns = sys_clock_ns(CLOCK_MONOTONIC) + FLUSH_TIMEOUT_NS;
    for (uint64_t now; !LOAD(is_all_sent) && (now = sys_clock_ns(CLOCK_MONOTONIC)) < end_ns;)
        live_serve(end_ns - now);
    snapshot_lock();
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        reader->is_lost = reader->socket;
    readers_prune();
    STORE(serving_thread, 0);
    snapshot_unlock();
}
