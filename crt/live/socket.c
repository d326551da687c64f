#include "crt/live/socket.h"

#include "crt/live/socket_file.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#ifndef SYS_getresuid32
#define SYS_getresuid32 SYS_getresuid
#endif

enum { BACKLOG = 32, RANDOM_NOW = 1 };

#define NO_USER ((uid_t)-1)

static bool uses_files;
static uid_t file_owner;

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
    struct ucred peer = {0, NO_USER, 0};
    SYS(getsockopt, socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

struct users {
    uint32_t real, effective, saved;
};

static struct users own_users(void)
{
    struct users users = {NO_USER, NO_USER, NO_USER};
    SYS(getresuid32, &users.real, &users.effective, &users.saved);
    return users;
}

/* Trusts root, and our own user if all three uids agree. A process that can switch back to another
 * user must not be readable by the user that it acts for at the moment. */
static bool is_trusted(uid_t user)
{
    struct users own = own_users();
    return user != NO_USER && user != shared_uid &&
           (user == 0 || (user == own.real && user == own.effective && user == own.saved));
}

int socket_move_up(long fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return (int)fd;
    long higher = SYS(fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    SYS(close, fd);
    return (int)higher;
}

static int new_socket(void)
{
    return socket_move_up(SYS(socket, AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

/* Returns the address's size. */
static __attribute__((format(printf, 3, 4))) size_t
make_address(struct sockaddr_un *address, bool is_file, const char *format, ...)
{
    char name[sizeof address->sun_path];
    struct text text = text_in(name, sizeof name);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    return live_address(address, name, is_file);
}

/* Any user can bind any abstract name, so ours must not be guessable. */
static unsigned long long random_word(void)
{
    unsigned long long word = sys_clock_ns(CLOCK_REALTIME);
    SYS(getrandom, &word, sizeof word, RANDOM_NOW);
    return word;
}

int socket_listen(const struct ancestry *ancestry)
{
    learn_shared_uid();
    int listener = new_socket();
    if (listener < 0)
        return listener;
    uses_files = credentials_of(listener).pid != 0;
    file_owner = own_users().effective;
    struct sockaddr_un address;
    char marks[sizeof address.sun_path];
    struct text text = text_in(marks, sizeof marks);
    if (ancestry->orphan_group)
        text_add(&text, LIVE_MARK_FORMAT, live_mark(LIVE_ORPHANS_OF(ancestry->orphan_group)));
    for (size_t i = 1; i < ancestry->count && i + !!ancestry->orphan_group <= LIVE_MOST_MARKS; i++)
        text_add(&text, LIVE_MARK_FORMAT, live_mark(ancestry->members[i]));
    size_t size = make_address(&address, uses_files, LIVE_PROCESS_PREFIX "%u/%llx+%s",
                               (unsigned)sys_pid(), random_word(), marks);
    long result =
        uses_files ? socket_file_bind(listener, &address) : SYS(bind, listener, &address, size);
    result = result < 0 ? result : SYS(listen, listener, BACKLOG);
    if (result >= 0)
        return listener;
    socket_file_remove();
    SYS(close, listener);
    return (int)result;
}

int socket_renew(int listener, const struct ancestry *ancestry)
{
    if (!uses_files)
        return listener;
    socket_file_remove();
    SYS(close, listener);
    return socket_listen(ancestry);
}

int socket_accept(int listener)
{
    int socket = socket_move_up(SYS(accept4, listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket < 0 || is_trusted(uses_files ? file_owner : credentials_of(socket).uid))
        return socket;
    SYS(close, socket);
    return -EPERM;
}

/* Where the kernel does not tell a reader our pid, the socket's name does. */
static int new_caller(void)
{
    int socket = new_socket();
    if (uses_files) {
        struct sockaddr_un address;
        size_t size = make_address(&address, false, LIVE_CALLER_PREFIX "%u/%llx",
                                   (unsigned)sys_pid(), random_word());
        SYS(bind, socket, &address, size);
    }
    return socket;
}

int socket_call(int *spare, struct live_identity identity, unsigned slot, pid_t *pid)
{
    struct sockaddr_un address;
    size_t size = make_address(&address, uses_files, LIVE_READER_FORMAT, identity.pid,
                               (unsigned long long)identity.start, slot);
    int socket = *spare = *spare < 0 ? new_caller() : *spare;
    struct ucred reader = {0, NO_USER, 0};
    if (uses_files ? socket_file_connect(socket, &address, &reader)
                   : SYS(connect, socket, &address, size))
        return -1;
    *spare = -1;
    if (!uses_files)
        reader = credentials_of(socket);
    *pid = reader.pid;
    if (is_trusted(reader.uid))
        return socket;
    SYS(close, socket);
    return -1;
}
