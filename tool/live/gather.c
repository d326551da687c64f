#include "tool/live/gather.h"

#include <errno.h>
#include <poll.h>

/* Processes that end this close to each other end together. */
#define TOGETHER_NS (1000 * NS_PER_MS)

static void forget_gone(struct peers *peers)
{
    size_t kept = 0;
    for (size_t i = 0; i < peers->list.count; i++)
        if (peers->list.items[i].channel.socket >= 0)
            peers->list.items[kept++] = peers->list.items[i];
    peers->list.count = kept;
}

static void forget_remains_before(struct peers *peers, int64_t time_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < peers->remains.count; i++) {
        if (peers->remains.items[i].time_ns >= time_ns)
            peers->remains.items[kept++] = peers->remains.items[i];
        else
            free(peers->remains.items[i].message.data);
    }
    peers->remains.count = kept;
}

static void add_arrival(struct peers *peers, struct arrival arrival)
{
    ARRAY_ADD(peers->arrivals, arrival);
    peers->arrived_bytes += arrival.message.header.size;
}

void gather_take_remains(struct peers *peers)
{
    forget_remains_before(peers, peers->last_gone_ns - TOGETHER_NS);
    for (size_t i = 0; i < peers->remains.count; i++)
        add_arrival(peers, peers->remains.items[i]);
    peers->remains.count = 0;
}

/* An answer that comes too late tells of a moment that is no window's end. */
static void take_in(struct peers *peers, struct peer *peer, struct message message)
{
    uint32_t kind = message.header.kind;
    struct arrival arrival = {peer->pid, message, peers_now()};
    if (kind == LIVE_BEGUN)
        peers_handle_begun(peers, peer);
    if (kind == LIVE_ORPHAN && message.header.size == sizeof(struct live_orphan))
        peers_handle_orphan(peers, peer, message);
    peer->is_full |= kind == LIVE_FULL;
    peer->is_execing |= kind == LIVE_EXEC;
    peer->has_answered |= kind == LIVE_ANSWER && peer->is_awaited;
    peer->owes_answer &= kind != LIVE_ANSWER;
    if (kind == LIVE_LAST) {
        peer->parting_ns = arrival.time_ns;
        forget_remains_before(peers, arrival.time_ns - TOGETHER_NS);
    }
    if (message.header.size > 0 && kind == LIVE_LAST)
        ARRAY_ADD(peers->remains, arrival);
    else if (message.header.size > 0 &&
             (kind == LIVE_MORE || (kind == LIVE_ANSWER && peer->is_awaited)))
        add_arrival(peers, arrival);
    else
        free(message.data);
}

/* What follows an answer belongs to the next window. One process may not keep us from the others.
 */
static void receive(struct peers *peers, size_t number)
{
    enum { MOST_AT_ONCE = 64 };
    struct peer *peer = &peers->list.items[number];
    enum channel_result result = CHANNEL_MESSAGE;
    for (int i = 0; i < MOST_AT_ONCE && result == CHANNEL_MESSAGE && !peer->has_answered; i++) {
        struct message message;
        result = channel_receive(&peer->channel, &message);
        if (result == CHANNEL_MESSAGE)
            take_in(peers, peer, message);
        if (peer->channel.socket < 0)
            return;
    }
    if (result == CHANNEL_ENDED)
        peers_handle_hang_up(peers, number);
}

static void keep_leases(struct peers *peers)
{
    peers->asked_ns = peers_now();
    for (size_t i = 0; i < peers->list.count; i++)
        channel_ask(&peers->list.items[i].channel, peers->is_sated ? LIVE_BEGIN : LIVE_DELTA);
}

int gather_poll(struct peers *peers, int64_t until_ns, int descriptor, const sigset_t *mask)
{
    if (peers_now() >= peers->asked_ns + ASKING_NS) {
        keep_leases(peers);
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

    int64_t end_ns =
        until_ns < peers->asked_ns + ASKING_NS ? until_ns : peers->asked_ns + ASKING_NS;
    int64_t ns = end_ns - peers_now();
    ns = ns > 0 ? ns : 0;
    struct timespec patience = {ns / (1000 * NS_PER_MS), ns % (1000 * NS_PER_MS)};
    bool is_interrupted = ppoll(wanted, all + 1, &patience, mask) < 0 && errno == EINTR;
    for (size_t i = count; i < all; i++)
        if (wanted[i].revents)
            peers_accept(peers, peers->listeners.items[i - count]);
    for (size_t i = 0; i < count; i++) {
        if (wanted[i].revents && peers->list.items[i].is_awaited)
            peers->heard_ns = peers_now();
        if (wanted[i].revents && peers->list.items[i].channel.socket >= 0)
            receive(peers, i);
    }
    forget_gone(peers);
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

/* Those that have connected belong to this window, even if we have not met them yet. Returns
 * whether more are waiting for a descriptor to come free. */
static bool ask_everyone(struct peers *peers)
{
    bool is_crowded = peers_accept_all(peers);
    forget_gone(peers);
    for (size_t i = 0; i < peers->list.count; i++)
        peer_ask_for_answer(&peers->list.items[i]);
    return is_crowded;
}

void gather_end_window(struct peers *peers, bool is_last)
{
    if (is_last)
        peers->next_look_ns = 0;
    bool is_crowded = ask_everyone(peers);
    if (!is_crowded) {
        peers_scan_for_late(peers);
        is_crowded = ask_everyone(peers);
    }
    peers->asked_ns = peers->heard_ns = peers_now();
    int64_t last_ns = peers->asked_ns + 10 * PATIENCE_NS;
    while (awaits_some(peers) && peers_now() < peers->heard_ns + PATIENCE_NS &&
           peers_now() < last_ns) {
        gather_poll(peers, peers->heard_ns + PATIENCE_NS, -1, NULL);
        is_crowded = is_crowded && ask_everyone(peers);
    }
    if (is_crowded)
        peers_add_loss(peers, LOSS_QUEUE, "new processes",
                       "mcount ran out of descriptors; raise 'ulimit -Hn'");
    for (size_t i = 0; i < peers->list.count; i++) {
        struct peer *peer = &peers->list.items[i];
        if (peer->owes_answer)
            peers_add_loss(peers, LOSS_LAST_SECOND, peer->name,
                           "it did not answer in time; it may be stopped");
        peer->is_awaited = peer->has_answered = false;
    }
    peers_update_listeners(peers);
}
