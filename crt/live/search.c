#include "crt/live/search.h"

#include "crt/live/readers.h"
#include "crt/live/socket.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <poll.h>

#define ASKING_NS (250 * NS_PER_MS) /* for all readers to say whether we are of their family */

struct search {
    const struct ancestry *ancestry;
    int spare;
    pid_t met[2 * LIVE_READER_SLOTS];
    size_t met_count;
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

/* Readers outside our container all have pid 0. So only those of a nearer ancestor count as met. */
static void try_slots(struct search *search, struct live_identity identity, bool invites)
{
    size_t met_before = search->met_count;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS && search->met_count < COUNT_OF(search->met);
         slot++) {
        pid_t reader = 0;
        int socket = socket_call(&search->spare, identity, slot, &reader);
        bool is_new = socket >= 0;
        for (size_t i = 0; i < met_before; i++)
            is_new &= search->met[i] != reader;
        if (is_new) {
            search->met[search->met_count++] = reader;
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
    struct sys_time patience = sys_time_from_ns(excess(end_ns, sys_clock_ns(CLOCK_MONOTONIC)));
    struct pollfd wanted = {socket, POLLIN, 0};
    SYS(ppoll, &wanted, 1, &patience, NULL, 0);
    char request = 0;
    return SYS(read, socket, &request, 1) == 1 && request == LIVE_BEGIN;
}

/* A reader in our own pid namespace sees no more ancestors than we do. All are called before any is
 * waited for, so that one that has stalled takes no time from the others. */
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
    uint64_t end_ns = sys_clock_ns(CLOCK_MONOTONIC) + ASKING_NS;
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
    if (search.met_count == 0 && (ancestry->is_in_pid_namespace || ancestry->is_in_time_namespace))
        ask_everyone(&search);
    if (ancestry->orphan_group && !ancestry->is_forked)
        try_slots(&search, LIVE_ORPHANS_OF(ancestry->orphan_group), false);
    if (search.spare >= 0)
        SYS(close, search.spare);
}
