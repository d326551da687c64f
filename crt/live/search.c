#include "crt/live/search.h"

#include "crt/live/readers.h"
#include "crt/live/socket.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <poll.h>

#define ANSWER_TIMEOUT_NS (250 * NS_PER_MS) /* for readers to say whether they want us */

struct search {
    const struct ancestry *ancestry;
    int spare;
    pid_t pids[2 * LIVE_READER_SLOTS]; /* of the readers found so far */
    size_t pid_count;
};

static void invite(int socket)
{
    snapshot_lock();
    readers_admit(socket, true);
    snapshot_unlock();
}

static void say_orphan(int socket, struct live_identity adopted)
{
    struct {
        struct live_header header;
        struct live_orphan body;
    } message = {{LIVE_ORPHAN, sizeof message.body}, {adopted.start, adopted.pid, ""}};
    long length = sys_read_file("/proc/self/comm", message.body.name, sizeof message.body.name);
    if (length > 0)
        message.body.name[length - 1] = '\0'; /* the end of the line */
    SYS(sendto, socket, &message, sizeof message, MSG_NOSIGNAL, NULL, 0);
    SYS(close, socket);
}

/* Connects to the readers that listen for `identity`, and invites the new ones or tells them of our
 * orphan. Readers outside our container all have pid 0, so a pid counts as a repeat only if an
 * earlier call found it. */
static void try_slots(struct search *search, struct live_identity identity, bool invites)
{
    size_t count_before = search->pid_count;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS && search->pid_count < COUNT_OF(search->pids);
         slot++) {
        pid_t reader = 0;
        int socket = socket_call(&search->spare, identity, slot, &reader);
        bool is_new = socket >= 0;
        for (size_t i = 0; i < count_before; i++)
            is_new &= search->pids[i] != reader;
        if (is_new) {
            search->pids[search->pid_count++] = reader;
            if (invites)
                invite(socket);
            else
                say_orphan(socket, search->ancestry->orphan);
        } else if (socket >= 0) {
            SYS(close, socket);
        }
    }
}

static bool says_begin(int socket, uint64_t end_ns)
{
    struct sys_time timeout = sys_time_from_ns(excess(end_ns, sys_clock_ns(CLOCK_MONOTONIC)));
    struct pollfd wanted = {socket, POLLIN, 0};
    SYS(ppoll, &wanted, 1, &timeout, NULL, 0);
    char request = 0;
    return SYS(read, socket, &request, 1) == 1 && request == LIVE_BEGIN;
}

/* Asks the readers that may see ancestors which are hidden from us. One in our own pid namespace
 * sees no more than we do. All are asked before any is waited for, so that a stalled one takes no
 * time from the others. */
static void ask_everyone(struct search *search)
{
    const struct ancestry *ancestry = search->ancestry;
    const struct live_header waiting = {LIVE_WAITING, 0};
    int sockets[LIVE_READER_SLOTS];
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS; slot++) {
        pid_t reader = 0;
        int socket = socket_call(&search->spare, LIVE_EVERYONE, slot, &reader);
        bool may_know = reader == 0 || ancestry->is_in_time_namespace || ancestry->count == 0;
        if (socket >= 0 && may_know)
            SYS(sendto, socket, &waiting, sizeof waiting, MSG_NOSIGNAL, NULL, 0);
        else if (socket >= 0)
            SYS(close, socket);
        sockets[slot] = may_know ? socket : -1;
    }
    uint64_t end_ns = sys_clock_ns(CLOCK_MONOTONIC) + ANSWER_TIMEOUT_NS;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS; slot++) {
        if (sockets[slot] >= 0 && says_begin(sockets[slot], end_ns))
            invite(sockets[slot]);
        else if (sockets[slot] >= 0)
            SYS(close, sockets[slot]);
    }
}

void search_for_readers(const struct ancestry *ancestry)
{
    struct search search = {.ancestry = ancestry, .spare = -1};
    for (size_t i = 0; i < ancestry->count; i++)
        try_slots(&search, ancestry->members[i], true);
    if (search.pid_count == 0 && (ancestry->is_in_pid_namespace || ancestry->is_in_time_namespace))
        ask_everyone(&search);
    if (ancestry->orphan_group && !ancestry->is_forked)
        try_slots(&search, LIVE_ORPHANS_OF(ancestry->orphan_group), false);
    if (search.spare >= 0)
        SYS(close, search.spare);
}
