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

#include <fcntl.h>
#include <poll.h>

/* Other threads cannot reach our descriptors, so they wake us with a signal, which we read from a
 * signalfd. The C libraries keep this one for themselves and send it only to threads of their
 * choice, so blocking it here takes nothing from the program. */
enum { WAKING_SIGNAL = 32 };

/* However fast readers ask, answering takes at most one part in this many of a core. */
enum { THRIFT = 8 };

#define LEAST_REST_NS (2 * NS_PER_MS)
#define PARTING_NS (250 * NS_PER_MS) /* that an ending process gives its readers */

enum { DOORBELL, LISTENER, FIRST_READER };

static bool is_on;
static bool looks_for_readers = true; /* a forked child can have only those that its parent had */
static const struct ancestry *ancestry;
static int doorbell, listener;
static int serving_thread; /* or 0 */
static uint64_t rest_end_ns;
static bool has_ended, has_stayed; /* guarded by the snapshot lock */
static flag is_rung, is_all_sent = true;

bool live_wake(void)
{
    int thread = LOAD(serving_thread);
    if (!thread || EXCHANGE(is_rung, true) || SYS(tgkill, sys_pid(), thread, WAKING_SIGNAL) == 0)
        return true;
    STORE(is_rung, false);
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
    has_ended = has_stayed = false;
    is_rung = false;
    is_all_sent = true;
    readers_after_fork();
}

/* It listens first, and so does a reader. So one of the two finds the other. */
int live_open(void)
{
    signal_mask waking = mask_of(WAKING_SIGNAL);
    mask_change(SIG_BLOCK, waking);
    doorbell = socket_raise(SYS(signalfd4, -1, &waking, sizeof waking, O_NONBLOCK | O_CLOEXEC));
    ancestry = ancestry_learn();
    listener = doorbell < 0 ? doorbell : socket_listen(ancestry);
    if (listener < 0)
        return listener;
    STORE(serving_thread, sys_tid());
    if (looks_for_readers)
        search_for_readers(ancestry);
    return 0;
}

/* Fills in what to wait for, and returns until when. Nobody is heard during a rest, nor is a reader
 * that is behind. */
static uint64_t plan_wait(struct pollfd *wanted, bool is_resting)
{
    uint64_t until = is_resting ? rest_end_ns : UINT64_MAX;
    wanted[DOORBELL] = (struct pollfd){doorbell, POLLIN, 0};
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

static void admit_newcomers(void)
{
    int socket = 0;
    for (int i = 0; i < 2 * MOST_READERS && (socket >= 0 || socket == -EPERM); i++)
        if ((socket = socket_accept(listener)) >= 0)
            readers_admit(socket, false);
}

static void hear(const struct pollfd *wanted)
{
    uint64_t before_ns = sys_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    bool is_heard = wanted[LISTENER].revents;
    for (size_t i = 0; i < MOST_READERS; i++) {
        short events = wanted[FIRST_READER + i].revents;
        is_heard |= events & POLLIN;
        if (events & (POLLHUP | POLLERR))
            readers[i].is_lost = true;
        else if (events & POLLIN)
            reader_receive(&readers[i]);
    }
    if (!is_heard || has_ended)
        return;
    readers_answer();
    if (wanted[LISTENER].revents)
        admit_newcomers();
    uint64_t rest_ns = (THRIFT - 1) * (sys_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns);
    rest_end_ns = sys_clock_ns(CLOCK_MONOTONIC) + greatest(rest_ns, LEAST_REST_NS);
}

/* `listened_ns` is when we began to listen for requests, or 0. It is no reader's fault if the
 * process has been stopped since. */
static void attend(const struct pollfd *wanted, uint64_t listened_ns)
{
    char signal_details[128];
    if (wanted[DOORBELL].revents) {
        SYS(read, doorbell, signal_details, sizeof signal_details);
        (void)EXCHANGE(is_rung, false);
    }
    hear(wanted);
    if (has_stayed && !has_ended)
        listener = socket_renew(listener, ancestry);
    has_stayed = false;
    bool is_behind = false;
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++) {
        reader_send(reader);
        reader->is_lost |= reader->socket && (reader->lease_end_ns <= listened_ns ||
                                              (has_ended && !reader_is_behind(reader)));
        is_behind |= reader_is_behind(reader);
    }
    readers_prune();
    if (!is_behind && !LOAD(is_all_sent))
        event_announce(&is_all_sent);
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
    struct sys_time patience = sys_time_from_ns(ns);
    size_t used = COUNT_OF(wanted); /* ppoll takes no more than the limit on descriptors */
    while (used > 1 && wanted[used - 1].fd < 0)
        used--;
    long count = SYS(ppoll, wanted, used, ns == UINT64_MAX ? NULL : &patience, NULL, 0);
    if (count < 0 && count != -EINTR) /* a sandbox, or a very low limit */
        sys_sleep_ns(least(most_ns, PARTING_NS));
    if (count <= 0 && until == UINT64_MAX)
        return;
    snapshot_lock();
    attend(wanted, is_resting ? 0 : now);
    snapshot_unlock();
}

static void take_leave(void *kind)
{
    readers_take_leave(*(enum live_kind *)kind);
}

void live_take_leave(enum leaving leaving)
{
    if (is_on && !has_ended && readers_exist()) {
        own_stack_call(take_leave,
                       &(enum live_kind){leaving == LEAVING_BY_EXEC ? LIVE_EXEC : LIVE_LAST});
        STORE(is_all_sent, false);
    }
    if (leaving != LEAVING_PERHAPS) {
        has_stayed = false;
        socket_file_remove();
    }
    has_ended |= leaving == LEAVING_FOR_GOOD;
}

void live_stay(void)
{
    if (!is_on)
        return;
    snapshot_lock();
    readers_stay();
    has_stayed = true;
    live_wake();
    snapshot_unlock();
}

void live_await_sending(void)
{
    if (!LOAD(is_all_sent) && live_wake())
        event_await(&is_all_sent, PARTING_NS);
}

void live_close(void)
{
    snapshot_lock();
    live_take_leave(LEAVING_FOR_GOOD);
    snapshot_unlock();
    uint64_t end_ns = sys_clock_ns(CLOCK_MONOTONIC) + PARTING_NS;
    for (uint64_t now; !LOAD(is_all_sent) && (now = sys_clock_ns(CLOCK_MONOTONIC)) < end_ns;)
        live_serve(end_ns - now);
    snapshot_lock();
    for (struct reader *reader = readers; reader < readers + MOST_READERS; reader++)
        reader->is_lost = reader->socket;
    readers_prune();
    STORE(serving_thread, 0);
    snapshot_unlock();
}
