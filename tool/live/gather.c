#include "tool/live/gather.h"

#include <errno.h>
#include <poll.h>

#define ANSWER_TIMEOUT_NS (3000 * NS_PER_MS)

/* Processes that end within this time of each other count as ending together. */
#define SIMULTANEOUS_NS (1000 * NS_PER_MS)

static void drop_closed(struct peers *peers)
{
    size_t kept = 0;
    for (size_t i = 0; i < peers->list.count; i++)
        if (peers->list.items[i].channel.socket >= 0)
            peers->list.items[kept++] = peers->list.items[i];
    peers->list.count = kept;
}

static void drop_final_heaps_before(struct peers *peers, int64_t time_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < peers->final_heaps.count; i++) {
        if (peers->final_heaps.items[i].time_ns >= time_ns)
            peers->final_heaps.items[kept++] = peers->final_heaps.items[i];
        else
            free(peers->final_heaps.items[i].message.data);
    }
    peers->final_heaps.count = kept;
}

static void add_arrival(struct peers *peers, struct arrival arrival)
{
    ARRAY_ADD(peers->arrivals, arrival);
    peers->arrived_bytes += arrival.message.header.size;
}

void gather_take_final_heaps(struct peers *peers)
{
    drop_final_heaps_before(peers, peers->last_gone_ns - SIMULTANEOUS_NS);
    for (size_t i = 0; i < peers->final_heaps.count; i++)
        add_arrival(peers, peers->final_heaps.items[i]);
    peers->final_heaps.count = 0;
}

/* A late answer is dropped, because its memory in use is not that at the end of any window. */
static void handle_message(struct peers *peers, struct peer *peer, struct message message)
{
    uint32_t kind = message.header.kind;
    struct arrival arrival = {peer->pid, peer->user, message, peers_now()};
    if (kind == LIVE_BEGUN)
        peers_handle_begun(peers, peer);
    if (kind == LIVE_ORPHAN && message.header.size == sizeof(struct live_orphan))
        peers_handle_orphan(peers, peer, message);
    peer->is_full |= kind == LIVE_FULL;
    peer->is_execing |= kind == LIVE_EXEC;
    peer->has_answered |= kind == LIVE_ANSWER && peer->is_awaited;
    peer->is_answer_pending &= kind != LIVE_ANSWER;
    if (kind == LIVE_LAST) {
        peer->exit_notice_ns = arrival.time_ns;
        drop_final_heaps_before(peers, arrival.time_ns - SIMULTANEOUS_NS);
    }
    if (message.header.size > 0 && kind == LIVE_LAST)
        ARRAY_ADD(peers->final_heaps, arrival);
    else if (message.header.size > 0 &&
             (kind == LIVE_MORE || (kind == LIVE_ANSWER && peer->is_awaited)))
        add_arrival(peers, arrival);
    else
        free(message.data);
}

/* Stops at an answer, since what follows belongs to the next window. The limit keeps one busy
 * process from starving the others. */
static void receive(struct peers *peers, size_t number)
{
    enum { MOST_AT_ONCE = 64 };
    struct peer *peer = &peers->list.items[number];
    enum channel_result result = CHANNEL_MESSAGE;
    for (int i = 0; i < MOST_AT_ONCE && result == CHANNEL_MESSAGE && !peer->has_answered; i++) {
        struct message message;
        result = channel_receive(&peer->channel, &message);
        if (result == CHANNEL_MESSAGE)
            handle_message(peers, peer, message);
        if (peer->channel.socket < 0)
            return;
    }
    if (result == CHANNEL_ENDED)
        peers_handle_hang_up(peers, number);
}

static void renew_leases(struct peers *peers)
{
    peers->asked_ns = peers_now();
    for (size_t i = 0; i < peers->list.count; i++)
        channel_ask(&peers->list.items[i].channel, peers->defers_deltas ? LIVE_BEGIN : LIVE_DELTA);
}

int gather_poll(struct peers *peers, int64_t until_ns, int descriptor, const sigset_t *mask)
{
    if (peers_now() >= peers->asked_ns + REQUEST_INTERVAL_NS) {
        renew_leases(peers);
        if (!peers_accept_all(peers))
            peers_scan_for_late(peers);
        peers_update_listeners(peers);
    }
    size_t count = peers->list.count;
    size_t all = count + peers->listeners.count;
    struct pollfd *wanted = allocate(all + 1, sizeof *wanted);
    for (size_t i = 0; i < count; i++) {
        const struct peer *peer = &peers->list.items[i];
        wanted[i] = (struct pollfd){peer->has_answered ? -1 : peer->channel.socket, POLLIN, 0};
    }
    for (size_t i = count; i < all; i++)
        wanted[i] = (struct pollfd){peers->listeners.items[i - count].socket, POLLIN, 0};
    wanted[all] = (struct pollfd){descriptor, POLLIN, 0};

    int64_t end_ns = until_ns < peers->asked_ns + REQUEST_INTERVAL_NS
                         ? until_ns
                         : peers->asked_ns + REQUEST_INTERVAL_NS;
    int64_t ns = end_ns - peers_now();
    ns = ns > 0 ? ns : 0;
    struct timespec timeout = {ns / (1000 * NS_PER_MS), ns % (1000 * NS_PER_MS)};
    bool is_interrupted = ppoll(wanted, all + 1, &timeout, mask) < 0 && errno == EINTR;
    for (size_t i = count; i < all; i++)
        if (wanted[i].revents)
            peers_accept(peers, peers->listeners.items[i - count]);
    for (size_t i = 0; i < count; i++) {
        if (wanted[i].revents && peers->list.items[i].is_awaited)
            peers->heard_ns = peers_now();
        if (wanted[i].revents && peers->list.items[i].channel.socket >= 0)
            receive(peers, i);
    }
    drop_closed(peers);
    int result = is_interrupted ? -1 : wanted[all].revents != 0;
    free(wanted);
    return result;
}

static bool awaits_some(const struct peers *peers)
{
    for (size_t i = 0; i < peers->list.count; i++)
        if (peers->list.items[i].is_awaited && !peers->list.items[i].has_answered)
            return true;
    return false;
}

/* Pending connections belong to this window, so they are accepted first. Returns whether some are
 * still pending because we have run out of descriptors. */
static bool ask_everyone(struct peers *peers)
{
    bool lacks_descriptors = peers_accept_all(peers);
    drop_closed(peers);
    for (size_t i = 0; i < peers->list.count; i++)
        peer_ask_for_answer(&peers->list.items[i]);
    return lacks_descriptors;
}

void gather_end_window(struct peers *peers, bool is_last)
{
    if (is_last)
        peers->next_scan_ns = 0;
    bool lacks_descriptors = ask_everyone(peers);
    if (!lacks_descriptors) {
        peers_scan_for_late(peers);
        lacks_descriptors = ask_everyone(peers);
    }
    peers->asked_ns = peers->heard_ns = peers_now();
    int64_t last_ns = peers->asked_ns + 10 * ANSWER_TIMEOUT_NS;
    while (awaits_some(peers) && peers_now() < peers->heard_ns + ANSWER_TIMEOUT_NS &&
           peers_now() < last_ns) {
        gather_poll(peers, peers->heard_ns + ANSWER_TIMEOUT_NS, -1, NULL);
        lacks_descriptors = lacks_descriptors && ask_everyone(peers);
    }
    if (lacks_descriptors)
        peers_add_loss(peers, LOSS_QUEUE, "new processes",
                       "mcount ran out of descriptors; raise 'ulimit -Hn'");
    for (size_t i = 0; i < peers->list.count; i++) {
        struct peer *peer = &peers->list.items[i];
        if (peer->is_answer_pending)
            peers_add_loss(peers, LOSS_LAST_SECOND, peer->name,
                           "it did not answer in time; it may be stopped");
        peer->is_awaited = peer->has_answered = false;
    }
    peers_update_listeners(peers);
}
