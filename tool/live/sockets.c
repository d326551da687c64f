#include "tool/live/sockets.h"

#include "gmon/live.h"
#include "tool/base/keys.h"
#include "tool/base/message.h"
#include "tool/live/socket_files.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int new_socket(void)
{
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        fatal("cannot open a socket: %s", strerror(errno));
    return descriptor;
}

/* A socket's name proves nothing, since anyone may take it. The credentials are the kernel's. */
static struct ucred credentials_of(int descriptor)
{
    struct ucred peer = {0, (uid_t)-1, (gid_t)-1};
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

/* What follows the prefix in the names of the live processes in a process's network namespace. */
static struct keys list_names(pid_t pid)
{
    struct keys names = {0};
    FILE *file = family_open_file(pid, "net/unix");
    const char *prefix =
        socket_files_are_needed() ? " " LIVE_FOLDER "libmcount-process-" : " @" LIVE_PROCESS_PREFIX;
    for (char line[512]; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        const char *name = strstr(line, prefix);
        if (name && strstr(line, " 00010000 ")) /* the flag of a listening socket */
            keys_intern(&names, name + strlen(prefix));
    }
    if (file)
        fclose(file);
    return names;
}

static bool is_name_of(const char *name, const struct member *member)
{
    return strtol(name, NULL, 10) == member->own_pid;
}

static bool has_name(const struct keys *names, const struct member *member)
{
    for (uint32_t i = 0; i < names->list.count; i++)
        if (is_name_of(keys_get(names, i), member))
            return true;
    return false;
}

/* Compares the inodes of /proc/PID/net/unix, which differ between network namespaces and which any
 * user may stat. Sockets that are files work across namespaces. */
static bool is_in_other_network(pid_t pid)
{
    if (socket_files_are_needed())
        return false;
    struct stat ours;
    struct stat theirs;
    char *path = format_string("/proc/%d/net/unix", pid);
    bool differs = stat("/proc/self/net/unix", &ours) == 0 && stat(path, &theirs) == 0 &&
                   ours.st_ino != theirs.st_ino;
    free(path);
    return differs;
}

static bool is_live_in_other_network(const struct member *member)
{
    struct keys names =
        is_in_other_network(member->pid) ? list_names(member->pid) : (struct keys){0};
    bool is_listed = has_name(&names, member);
    keys_free(&names);
    return is_listed;
}

/* Returns a socket, or a negative error number. */
static int connect_to(const char *name, const struct member *member)
{
    char *whole = format_string(LIVE_PROCESS_PREFIX "%s", name);
    struct sockaddr_un address;
    socklen_t size = live_address(&address, whole, socket_files_are_needed());
    free(whole);
    int descriptor = new_socket();
    int error = 0;
    if (socket_files_are_needed())
        error = socket_files_connect(descriptor, &address, member);
    else if (connect(descriptor, (struct sockaddr *)&address, size) != 0 ||
             credentials_of(descriptor).pid != member->pid)
        error = ENOENT;
    if (error)
        close(descriptor);
    return error ? -error : descriptor;
}

static int connect_to_member(const struct keys *names, const struct member *member)
{
    int descriptor = -ENOENT;
    for (uint32_t i = 0; i < names->list.count && descriptor < 0; i++)
        if (is_name_of(keys_get(names, i), member))
            descriptor = connect_to(keys_get(names, i), member);
    return descriptor;
}

/* A process that has moved to another network namespace still has its socket in the old one. */
static bool answers_here(const struct member *member)
{
    struct keys names = list_names(getpid());
    int descriptor = connect_to_member(&names, member);
    keys_free(&names);
    return descriptor >= 0 && close(descriptor) == 0;
}

void sockets_join(const struct member *target)
{
    if (socket_files_are_needed())
        socket_files_prepare();
    if (!is_in_other_network(target->pid) || answers_here(target))
        return;
    FILE *network = family_open_file(target->pid, "ns/net");
    if (!network || setns(fileno(network), CLONE_NEWNET) < 0)
        fatal(
            "process %d is in another network namespace, which cannot be entered (%s); run mcount "
            "inside it, such as in the same container",
            target->pid, strerror(errno));
    fclose(network);
}

int sockets_listen(pid_t pid, struct live_identity identity)
{
    int listener = new_socket();
    for (unsigned slot = 0; slot < LIVE_READER_SLOTS; slot++) {
        char *name = format_string(LIVE_READER_FORMAT, identity.pid,
                                   (unsigned long long)identity.start, slot);
        struct sockaddr_un address;
        socklen_t size = live_address(&address, name, socket_files_are_needed());
        free(name);
        bool is_bound = socket_files_are_needed()
                            ? socket_files_bind(listener, &address, pid)
                            : bind(listener, (struct sockaddr *)&address, size) == 0;
        if (is_bound && listen(listener, SOMAXCONN) == 0)
            return listener;
    }
    close(listener);
    return -1;
}

void sockets_withdraw(int listener)
{
    socket_files_remove(listener);
    shutdown(listener, SHUT_RD);
}

int sockets_accept(int listener, struct ucred *peer)
{
    int descriptor = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor >= 0)
        *peer = socket_files_are_needed() ? socket_files_caller(descriptor)
                                          : credentials_of(descriptor);
    return descriptor;
}

static struct keys names_with_mark(const struct keys *names, struct live_identity identity)
{
    struct keys marked = {0};
    char *mark = format_string("+" LIVE_MARK_FORMAT, live_mark(identity));
    for (uint32_t i = 0; i < names->list.count; i++)
        if (strstr(keys_get(names, i), mark))
            keys_intern(&marked, keys_get(names, i));
    free(mark);
    return marked;
}

static bool is_among(pid_t pid, family members)
{
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].pid == pid)
            return true;
    return false;
}

/* Anyone may put any mark into a name, so we believe only root, our user and the family's users. */
static bool has_trusted_user(const struct member *member, family members)
{
    bool is_known = member->users[1] == 0 || member->users[1] == geteuid();
    for (size_t i = 0; i < members.count; i++)
        is_known |= members.items[i].users[1] == member->users[1];
    return is_known;
}

static void find_reparented(struct root root, const struct keys *names, family all, family members,
                            const struct finder *finder)
{
    struct keys descendants = names_with_mark(names, root.identity);
    struct keys orphans = names_with_mark(names, LIVE_ORPHANS_OF(root.group));
    for (const struct member *member = all.items; member < all.items + all.count; member++) {
        bool is_descendant = has_name(&descendants, member);
        if (!(is_descendant || has_name(&orphans, member)) || is_among(member->pid, members) ||
            !(is_descendant || family_may_have_lost(root, family_eldest_in_group(*member))) ||
            !finder->is_wanted(member->pid, finder->context))
            continue;
        int descriptor = connect_to_member(is_descendant ? &descendants : &orphans, member);
        if (descriptor == -EACCES)
            finder->missed(member, is_descendant ? OBSTACLE_USER : OBSTACLE_ORPHAN,
                           finder->context);
        if (descriptor < 0)
            continue;
        if (is_descendant && has_trusted_user(member, members)) {
            finder->found(member->pid, descriptor, finder->context);
        } else {
            close(descriptor);
            finder->missed(member, is_descendant ? OBSTACLE_UNTRUSTED : OBSTACLE_ORPHAN,
                           finder->context);
        }
    }
    keys_free(&descendants);
    keys_free(&orphans);
}

void sockets_find(struct root root, const struct finder *finder)
{
    struct keys names = list_names(getpid());
    family all = family_everyone();
    family members = family_of(root.pid, all);
    if (members.count > 0 && family_identity(&members.items[0]).start != root.identity.start)
        members.count = 0;
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        if (!finder->is_wanted(member->pid, finder->context))
            continue;
        int descriptor = connect_to_member(&names, member);
        if (descriptor >= 0)
            finder->found(member->pid, descriptor, finder->context);
        else if (descriptor == -EACCES)
            finder->missed(member, OBSTACLE_USER, finder->context);
        else
            finder->missed(
                member, is_live_in_other_network(member) ? OBSTACLE_NAMESPACE : OBSTACLE_NOT_LIVE,
                finder->context);
    }
    find_reparented(root, &names, all, members, finder);
    free(members.items);
    free(all.items);
    keys_free(&names);
}
