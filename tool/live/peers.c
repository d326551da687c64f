#include "tool/live/peers.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A process that hangs up within this time after LIVE_LAST has exited normally. */
#define EXIT_TIMEOUT_NS (3000 * NS_PER_MS)

void peers_add_loss(struct peers *peers, enum loss_kind kind, const char *subject,
                    const char *cause)
{
    ARRAY_ADD(peers->losses, (struct peer_loss){kind, copy_string(subject), cause});
}

int64_t peers_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 * NS_PER_MS + now.tv_nsec;
}

/* This is repeated, because other readers may be using all of a listener's names for a while. */
static void open_first_listeners(struct peers *peers)
{
    listeners_open(&peers->listeners, peers->target.pid, peers->root.identity);
    listeners_open(&peers->listeners, LISTENER_OF_EVERYONE, LIVE_EVERYONE);
    if (peers->root.group)
        listeners_open(&peers->listeners, LISTENER_OF_ORPHANS, LIVE_ORPHANS_OF(peers->root.group));
}

void peers_open(struct peers *peers, const struct member *target)
{
    sockets_join(target);
    *peers = (struct peers){.target = *target, .root = family_root(target)};
    open_first_listeners(peers);
    peers->asked_ns = peers->last_gone_ns = peers_now();
}

void peers_close(struct peers *peers)
{
    listeners_free(&peers->listeners);
    for (size_t i = 0; i < peers->list.count; i++)
        channel_close(&peers->list.items[i].channel);
    peers->list.count = 0;
}

/* Skips a connection that has hung up: after exec, the old one stays listed until it is read. */
static struct peer *find(const struct peers *peers, pid_t pid, bool must_have_begun)
{
    for (size_t i = 0; i < peers->list.count; i++) {
        struct peer *peer = &peers->list.items[i];
        if (peer->pid == pid && peer->channel.socket >= 0 &&
            (peer->has_begun || !must_have_begun) && !channel_is_hung_up(&peer->channel))
            return peer;
    }
    return NULL;
}

static bool is_unknown(pid_t pid, void *context)
{
    const struct peers *peers = context;
    for (size_t i = 0; i < peers->omissions.count; i++)
        if (peers->omissions.items[i].pid == pid)
            return false;
    return !find(peers, pid, false);
}

static void leave_out(struct peers *peers, pid_t pid, const char *name, enum obstacle obstacle)
{
    struct omission omission = {.pid = pid, .obstacle = obstacle};
    snprintf(omission.name, sizeof omission.name, "%s", name);
    ARRAY_ADD(peers->omissions, omission);
}

/* A process that is not live is reported only if it is a clone of a live one. The age test skips a
 * new child of fork, which is about to start the runtime's thread. */
static void handle_missed(const struct member *member, enum obstacle obstacle, void *context)
{
    struct peers *peers = context;
    if (obstacle != OBSTACLE_NOT_LIVE ||
        (find(peers, member->parent, false) && family_age_seconds(member->pid) > 0.5 &&
         family_is_bare_copy(member)))
        leave_out(peers, member->pid, member->name, obstacle);
}

static void add(pid_t pid, int socket, void *context)
{
    struct peers *peers = context;
    struct member member;
    bool is_running = family_read(pid, &member) && !member.has_ended;
    if (is_running)
        listeners_open(&peers->listeners, pid, family_identity(&member));
    struct peer peer = {pid, member.users[1], .channel.socket = socket};
    snprintf(peer.name, sizeof peer.name, "%s", member.pid ? member.name : peers->target.name);
    channel_ask(&peer.channel, LIVE_BEGIN);
    ARRAY_ADD(peers->list, peer);
}

/* Connects to the wanted processes of a family. Returns the index of the first new peer. */
static size_t scan(struct peers *peers, struct root root, bool (*is_wanted)(pid_t, void *))
{
    size_t first_new = peers->list.count;
    sockets_find(root, &(struct finder){is_wanted, add, handle_missed, peers});
    return first_new;
}

bool peers_scan(struct peers *peers)
{
    size_t first_new = scan(peers, peers->root, is_unknown);
    return peers->list.count > first_new;
}

/* Scans one running process and its descendants, and returns as scan() does. */
static size_t rescan(struct peers *peers, pid_t pid)
{
    struct member member;
    if (!family_read(pid, &member) || member.has_ended)
        return peers->list.count;
    return scan(peers, (struct root){pid, family_identity(&member), 0}, is_unknown);
}

static bool runs_as(pid_t pid, uid_t user)
{
    struct member member;
    return family_read(pid, &member) && member.users[1] == user;
}

/* Descent cannot be checked if the caller has exited, or is a daemon whose parent has. So we also
 * trust root, our own user and the users of the family, who could falsify the data anyway. */
static bool is_trusted_caller(const struct peers *peers, struct ucred caller)
{
    bool is_known = caller.uid == 0 || caller.uid == geteuid() ||
                    family_includes(peers->target.pid, caller.pid);
    for (size_t i = 0; i < peers->listeners.count && !is_known; i++)
        is_known = runs_as(peers->listeners.items[i].pid, caller.uid);
    return is_known && caller.pid > 0;
}

/* A new process listens before it connects to us, so a scan may just have connected to it too. That
 * connection is closed: it is answered later, and would lack what was recorded until then. */
static void add_caller(struct peers *peers, pid_t pid, int socket)
{
    for (size_t i = 0; i < peers->list.count; i++) {
        struct peer *peer = &peers->list.items[i];
        if (peer->pid == pid && peer->is_late && !peer->has_begun)
            channel_close(&peer->channel);
    }
    for (size_t i = peers->omissions.count; i-- > 0;)
        if (peers->omissions.items[i].pid == pid) /* it has called exec */
            peers->omissions.items[i] = peers->omissions.items[--peers->omissions.count];
    add(pid, socket, peers);
}

/* A caller of LIVE_EVERYONE may be of any family. One that sent LIVE_WAITING and has ended can no
 * longer be checked, so it is a possible loss. Without that message, it knew that it is not
 * ours. */
static void accept_if_descendant(struct peers *peers, pid_t pid, int socket)
{
    struct channel channel = {.socket = socket};
    struct message message = {0};
    if (family_includes(peers->target.pid, pid) && !channel_is_hung_up(&channel)) {
        add_caller(peers, pid, socket);
        return;
    }
    if (pid > 0 && channel_receive(&channel, &message) == CHANNEL_MESSAGE &&
        !family_is_running(pid))
        peers_add_loss(peers, LOSS_UNNAMED_PROCESS, "in a namespace, perhaps descendants",
                       "they ended while mcount was stopped or busy");
    free(message.data);
    channel_close(&channel);
}

void peers_accept(struct peers *peers, struct listener listener)
{
    struct ucred caller;
    for (int socket; (socket = sockets_accept(listener.socket, &caller)) >= 0;) {
        if (listener.pid == LISTENER_OF_EVERYONE) {
            accept_if_descendant(peers, caller.pid, socket);
        } else if (!is_trusted_caller(peers, caller)) {
            close(socket);
            peers->rejected += listener.pid != LISTENER_OF_ORPHANS;
        } else if (listener.pid == LISTENER_OF_ORPHANS) { /* read it, but send no LIVE_BEGIN */
            ARRAY_ADD(peers->list, (struct peer){caller.pid, caller.uid, .channel.socket = socket});
        } else {
            add_caller(peers, caller.pid, socket);
        }
    }
}

/* The target's listener stays open, because its orphans' children still connect to it. */
static void close_listener(struct peers *peers, pid_t pid)
{
    struct listener listener;
    if (pid != peers->target.pid && pid > 0 &&
        listeners_withdraw(&peers->listeners, pid, &listener)) {
        peers_accept(peers, listener);
        close(listener.socket);
    }
}

static bool is_of_another_user(pid_t pid)
{
    struct member member;
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(member.users); i++)
        differs |= family_read(pid, &member) && member.users[i] != geteuid();
    return differs && geteuid() != 0;
}

/* A peer that has not answered for the previous window is not waited for again. */
void peer_ask_for_answer(struct peer *peer)
{
    if (peer->is_awaited)
        return;
    peer->is_awaited = !peer->is_answer_pending;
    channel_ask(&peer->channel, peer->is_answer_pending ? LIVE_DELTA : LIVE_PROFILE);
    peer->is_answer_pending = true;
}

/* A peer that hangs up without LIVE_LAST or LIVE_EXEC was killed, or has dropped us because our
 * lease ran out. We try to connect again, which succeeds only in the second case. */
void peers_handle_hang_up(struct peers *peers, size_t number)
{
    struct peer gone = peers->list.items[number];
    channel_close(&peers->list.items[number].channel);
    if (gone.has_begun) {
        peers->last_gone = gone.pid;
        peers->last_gone_ns = peers_now();
    }
    bool broke_off =
        gone.has_begun && !gone.is_execing && peers_now() - gone.exit_notice_ns > EXIT_TIMEOUT_NS;
    if (broke_off)
        rescan(peers, gone.pid);
    else if (gone.has_begun && !gone.is_execing)
        close_listener(peers, gone.pid);
    struct peer *successor = broke_off ? find(peers, gone.pid, false) : NULL;
    if (successor && gone.is_awaited)
        peer_ask_for_answer(successor);
    if (successor && !successor->has_begun)
        successor->replaces_another = true;
    else if (broke_off || gone.replaces_another)
        peers_add_loss(
            peers, LOSS_ENDING, gone.name,
            "cut short: killed, or ended by a bare system call; included up to its last report");
    else if (!gone.has_begun && is_unknown(gone.pid, peers) &&
             (gone.is_full || is_of_another_user(gone.pid)))
        leave_out(peers, gone.pid, gone.name, gone.is_full ? OBSTACLE_FULL : OBSTACLE_USER);
}

/* We and a new process may have connected to each other at once. Only one connection is kept. */
void peers_handle_begun(struct peers *peers, struct peer *peer)
{
    if (!peer->has_begun && find(peers, peer->pid, true)) {
        channel_close(&peer->channel);
        return;
    }
    if (peer->replaces_another)
        peers_add_loss(peers, LOSS_GAP, peer->name,
                       "mcount was stopped or busy, and lost touch with it");
    else if (peer->is_late)
        peers_add_loss(peers, LOSS_GAP, peer->name,
                       "it could not reach mcount when it started, and was found later");
    peer->has_begun = true;
    peer->replaces_another = peer->is_late = peer->is_execing = false;
    peers->target_was_live |= peer->pid == peers->target.pid;
}

void peers_handle_orphan(struct peers *peers, struct peer *peer, struct message message)
{
    channel_close(&peer->channel);
    struct live_orphan orphan;
    memcpy(&orphan, message.data, sizeof orphan);
    orphan.name[sizeof orphan.name - 1] = '\0';
    if (is_unknown(peer->pid, peers) &&
        family_may_have_lost(peers->root, (struct live_identity){orphan.pid, orphan.start}))
        leave_out(peers, peer->pid, orphan.name, OBSTACLE_ORPHAN);
}

/* A process that has left the family and calls exec can find us only by the listener for its own
 * pid. If we opened that too late, we have to connect to the process. */
static void reconnect_after_exec(struct peers *peers, pid_t pid)
{
    if (is_unknown(pid, peers) && !family_includes(peers->target.pid, pid))
        for (size_t i = rescan(peers, pid); i < peers->list.count; i++)
            peers->list.items[i].replaces_another = true;
}

/* Also skips a peer that has hung up, which peers_handle_hang_up will reconnect. */
static bool is_unlisted(pid_t pid, void *context)
{
    const struct peers *peers = context;
    for (size_t i = 0; i < peers->list.count; i++)
        if (peers->list.items[i].pid == pid)
            return false;
    return is_unknown(pid, context);
}

/* Finds the processes that did not connect by themselves. Reading all of /proc can be slow, so an
 * expensive scan is followed by a pause in proportion. */
void peers_scan_for_late(struct peers *peers)
{
    enum { PAUSE_FACTOR = 20 };
    if (peers_now() < peers->next_scan_ns)
        return;
    int64_t start = clock();
    for (size_t i = scan(peers, peers->root, is_unlisted); i < peers->list.count; i++)
        peers->list.items[i].is_late = true;
    int64_t pause_ns = PAUSE_FACTOR * (clock() - start) * (1000 * NS_PER_MS / CLOCKS_PER_SEC);
    peers->next_scan_ns = pause_ns > REQUEST_INTERVAL_NS / 2 ? peers_now() + pause_ns : 0;
}

/* Returns whether connections are still pending because we have run out of descriptors. */
bool peers_accept_all(struct peers *peers)
{
    bool lacks_descriptors = false;
    for (size_t i = 0; i < peers->listeners.count; i++) {
        int listener = peers->listeners.items[i].socket;
        peers_accept(peers, peers->listeners.items[i]);
        lacks_descriptors |=
            errno == EMFILE && poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0) > 0;
    }
    for (size_t i = 0; i < peers->listeners.count; i++)
        reconnect_after_exec(peers, peers->listeners.items[i].pid);
    return lacks_descriptors;
}

void peers_update_listeners(struct peers *peers)
{
    for (size_t i = peers->listeners.count; i-- > 0;) {
        pid_t pid = peers->listeners.items[i].pid;
        if (!find(peers, pid, false) && !family_is_running(pid))
            close_listener(peers, pid);
    }
    open_first_listeners(peers);
}

size_t peers_attached(const struct peers *peers)
{
    size_t count = 0;
    for (size_t i = 0; i < peers->list.count; i++)
        count += peers->list.items[i].has_begun;
    return count;
}
