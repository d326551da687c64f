#include "crt/live/socket.h"

#include "gmon/live.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/kin.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef SYS_getresuid32
#define SYS_getresuid32 SYS_getresuid
#endif

enum { BACKLOG = 32, RANDOM_NOW = 1 };

/* This process and its ancestors, the nearest first. */
static struct kin lineage[32];
static size_t lineage_count;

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
int socket_listen(void)
{
    learn_shared_uid();
    unsigned long long word = sys_clock_ns(CLOCK_REALTIME);
    SYS(getrandom, &word, sizeof word, RANDOM_NOW);
    struct sockaddr_un address;
    size_t size = make_address(&address, LIVE_PROCESS_PREFIX "%u/%llx", (unsigned)sys_pid(), word);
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

/* Adds a process and its ancestors. */
static void add_line(uint32_t pid)
{
    while (pid && lineage_count < COUNT_OF(lineage) && kin_read(pid, &lineage[lineage_count]))
        pid = lineage[lineage_count++].parent;
}

/* A process whose parent is in another session, and that leads none itself, is an adopted orphan.
 * Its nearest true ancestor that we can name leads its group, or else its session. */
static void add_line_of_orphan(void)
{
    size_t count = lineage_count;
    for (size_t i = 0; i + 1 < count && lineage_count == count; i++) {
        const struct kin *kin = &lineage[i];
        if (kin->session == kin->pid || kin->session == lineage[i + 1].session)
            continue;
        add_line(kin->group == kin->pid ? 0 : kin->group);
        add_line(lineage_count == count ? kin->session : 0);
    }
}

static void learn_lineage(void)
{
    struct kin kin;
    if (!kin_read(0, &kin))
        return;
    bool is_forked = lineage_count > 0;
    lineage_count += lineage_count < COUNT_OF(lineage);
    for (size_t i = lineage_count - 1; i > 0; i--)
        lineage[i] = lineage[i - 1];
    lineage[0] = kin;
    if (is_forked)
        return;
    add_line(kin.parent);
    add_line_of_orphan();
}

/* Readers outside our container all have pid 0. So only those of a nearer ancestor count as met. */
struct search {
    void (*found)(int socket);
    int socket; /* it serves until it is connected */
    pid_t met[2 * LIVE_READER_SLOTS];
    size_t met_count;
};

static void try_slots(struct search *search, const struct kin *kin)
{
    size_t met_before = search->met_count;
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS && search->met_count < COUNT_OF(search->met);
         slot++) {
        struct sockaddr_un address;
        size_t size = make_address(&address, LIVE_READER_FORMAT, kin->pid,
                                   (unsigned long long)kin->start_ticks, slot);
        int socket = search->socket = search->socket < 0 ? new_socket() : search->socket;
        if (SYS(connect, socket, &address, size) != 0)
            continue;
        search->socket = -1;
        struct ucred reader = credentials_of(socket);
        bool is_wanted = is_trusted(reader.uid);
        for (size_t i = 0; i < met_before; i++)
            is_wanted &= search->met[i] != reader.pid;
        if (is_wanted) {
            search->met[search->met_count++] = reader.pid;
            search->found(socket);
        } else {
            SYS(close, socket);
        }
    }
}

void socket_find_readers(void (*found)(int socket))
{
    learn_lineage();
    struct search search = {.found = found, .socket = -1};
    for (size_t i = 0; found && i < lineage_count; i++)
        try_slots(&search, &lineage[i]);
    if (search.socket >= 0)
        SYS(close, search.socket);
}
