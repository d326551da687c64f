#include "crt/live/socket.h"

#include "gmon/live.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef SYS_getresuid32
#define SYS_getresuid32 SYS_getresuid
#endif

enum { BACKLOG = 32, RANDOM_NOW = 1 };

#define ASKING_NS (250 * NS_PER_MS) /* for all readers to say whether we are of their family */

/* In a user namespace, every user that has no id there appears under this one. */
static uint64_t shared_uid = 65534;

static void learn_shared_uid(void)
{
    char map[64] = "";
    char number[16] = "";
    sys_read_file("/proc/self/uid_map", map, sizeof map - 1);
    if (text_ends_with(map, " 4294967295\n"))
        shared_uid = UINT64_MAX;
    else if (map[0] && sys_read_file("/proc/sys/kernel/overflowuid", number, sizeof number - 1) > 0)
        text_read_number(number, &shared_uid);
}

static struct ucred credentials_of(int socket)
{
    struct ucred peer = {0, (uid_t)-1, (gid_t)-1};
    SYS(getsockopt, socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

/* A process that can still return to another user does not belong to the one that it acts for. */
static bool is_trusted(uid_t user)
{
    uint32_t real = 0;
    uint32_t effective = 0;
    uint32_t saved = 0;
    return SYS(getresuid32, &real, &effective, &saved) == 0 && user != shared_uid &&
           (user == 0 || (user == real && user == effective && user == saved));
}

int socket_raise(long fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return (int)fd;
    long higher = SYS(fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    SYS(close, fd);
    return (int)higher;
}

static int new_socket(void)
{
    return socket_raise(SYS(socket, AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

/* Returns the address's size. */
static __attribute__((format(printf, 2, 3))) size_t make_address(struct sockaddr_un *address,
                                                                 const char *format, ...)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    struct text name = text_in(address->sun_path + 1, sizeof address->sun_path - 1);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&name, format, arguments);
    va_end(arguments);
    return offsetof(struct sockaddr_un, sun_path) + 1 + name.length;
}

/* Anyone may take an abstract name, so one that could be guessed could be taken from us. */
int socket_listen(const struct lineage *lineage)
{
    learn_shared_uid();
    unsigned long long word = sys_clock_ns(CLOCK_REALTIME);
    SYS(getrandom, &word, sizeof word, RANDOM_NOW);
    struct sockaddr_un address;
    char marks[sizeof address.sun_path];
    struct text text = text_in(marks, sizeof marks);
    if (lineage->orphan_group)
        text_add(&text, LIVE_MARK_FORMAT, live_mark(LIVE_ORPHANS_OF(lineage->orphan_group)));
    for (size_t i = 1; i < lineage->count && i + !!lineage->orphan_group <= LIVE_MOST_MARKS; i++)
        text_add(&text, LIVE_MARK_FORMAT, live_mark(lineage->members[i]));
    size_t size =
        make_address(&address, LIVE_PROCESS_PREFIX "%u/%llx+%s", (unsigned)sys_pid(), word, marks);
    int listener = new_socket();
    long result = listener < 0 ? listener : SYS(bind, listener, &address, size);
    result = result < 0 ? result : SYS(listen, listener, BACKLOG);
    if (result < 0)
        SYS(close, listener);
    return result < 0 ? (int)result : listener;
}

int socket_accept(int listener)
{
    int socket = socket_raise(SYS(accept4, listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket < 0 || is_trusted(credentials_of(socket).uid))
        return socket;
    SYS(close, socket);
    return -EPERM;
}

struct search {
    const struct lineage *lineage;
    void (*found)(int socket);
    int socket; /* it serves until it is connected */
    pid_t met[2 * LIVE_READER_SLOTS];
    size_t met_count;
};

/* Returns a socket to a reader that can be trusted, and sets its pid; or returns -1. */
static int call(struct search *search, struct live_identity identity, unsigned slot, pid_t *pid)
{
    struct sockaddr_un address;
    size_t size = make_address(&address, LIVE_READER_FORMAT, identity.pid,
                               (unsigned long long)identity.start, slot);
    int socket = search->socket = search->socket < 0 ? new_socket() : search->socket;
    if (SYS(connect, socket, &address, size) != 0)
        return -1;
    search->socket = -1;
    struct ucred reader = credentials_of(socket);
    *pid = reader.pid;
    if (is_trusted(reader.uid))
        return socket;
    SYS(close, socket);
    return -1;
}

/* Readers outside our container all have pid 0. So only those of a nearer ancestor count as met. */
static void try_slots(struct search *search, struct live_identity identity,
                      void (*greet)(const struct search *search, int socket))
{
    size_t met_before = search->met_count;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS && search->met_count < COUNT_OF(search->met);
         slot++) {
        pid_t reader = 0;
        int socket = call(search, identity, slot, &reader);
        bool is_new = socket >= 0;
        for (size_t i = 0; i < met_before; i++)
            is_new &= search->met[i] != reader;
        if (is_new) {
            search->met[search->met_count++] = reader;
            greet(search, socket);
        } else if (socket >= 0) {
            SYS(close, socket);
        }
    }
}

static void say_waiting(int socket)
{
    struct live_header header = {LIVE_WAITING, 0};
    SYS(sendto, socket, &header, sizeof header, MSG_NOSIGNAL, NULL, 0);
}

static bool says_begin(int socket, uint64_t end_ns)
{
    uint64_t now = sys_clock_ns(CLOCK_MONOTONIC);
    struct sys_time patience = sys_time_from_ns(end_ns > now ? end_ns - now : 0);
    struct pollfd wanted = {socket, POLLIN, 0};
    SYS(ppoll, &wanted, 1, &patience, NULL, 0);
    char request = 0;
    return SYS(read, socket, &request, 1) == 1 && request == LIVE_BEGIN;
}

/* A reader in our own pid namespace sees no more ancestors than we do. All are called before any is
 * waited for, so that one that has stalled takes no time from the others. */
static void ask_everyone(struct search *search, const struct lineage *lineage)
{
    int sockets[LIVE_READER_SLOTS];
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS; slot++) {
        pid_t reader = 0;
        int socket = call(search, LIVE_EVERYONE, slot, &reader);
        bool may_know = reader == 0 || lineage->is_in_time_namespace || lineage->count == 0;
        if (socket >= 0 && may_know)
            say_waiting(socket);
        else if (socket >= 0)
            SYS(close, socket);
        sockets[slot] = may_know ? socket : -1;
    }
    uint64_t end_ns = sys_clock_ns(CLOCK_MONOTONIC) + ASKING_NS;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS; slot++) {
        if (sockets[slot] >= 0 && says_begin(sockets[slot], end_ns))
            search->found(sockets[slot]);
        else if (sockets[slot] >= 0)
            SYS(close, sockets[slot]);
    }
}

static void say_orphan(const struct search *search, int socket)
{
    struct live_identity adopted = search->lineage->orphan;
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

static void invite(const struct search *search, int socket)
{
    search->found(socket);
}

void socket_find_readers(const struct lineage *lineage, void (*found)(int socket))
{
    struct search search = {.lineage = lineage, .found = found, .socket = -1};
    for (size_t i = 0; i < lineage->count; i++)
        try_slots(&search, lineage->members[i], invite);
    if (search.met_count == 0 && (lineage->is_in_pid_namespace || lineage->is_in_time_namespace))
        ask_everyone(&search, lineage);
    if (lineage->orphan_group && !lineage->is_forked)
        try_slots(&search, LIVE_ORPHANS_OF(lineage->orphan_group), say_orphan);
    if (search.socket >= 0)
        SYS(close, search.socket);
}
