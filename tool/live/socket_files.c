#include "tool/live/socket_files.h"

#include "tool/base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The result is cached, since later there may be no descriptor left for the test. */
bool socket_files_are_needed(void)
{
    static struct ucred nobody;
    static bool has_asked;
    if (!has_asked) {
        int unconnected = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        getsockopt(unconnected, SOL_SOCKET, SO_PEERCRED, &nobody, &(socklen_t){sizeof nobody});
        close(unconnected);
        has_asked = true;
    }
    return nobody.pid != 0;
}

void socket_files_prepare(void)
{
    struct stat status;
    if (stat(LIVE_FOLDER, &status) != 0 || !live_folder_is_safe(status.st_mode) ||
        access(LIVE_FOLDER, W_OK) != 0)
        fatal("this kernel does not tell who is at the other end of a socket, so mcount needs "
              "a " LIVE_FOLDER " with mode 1777");
    glob_t files = {0};
    glob(LIVE_FOLDER "libmcount-process-*", 0, NULL, &files);
    glob(LIVE_FOLDER "libmcount-reader-*", GLOB_APPEND, NULL, &files);
    FILE *listing = fopen("/proc/self/net/unix", "re");
    char *bound = NULL;
    bool is_listed = listing && getdelim(&bound, &(size_t){0}, '\0', listing) > 0;
    for (size_t i = 0; is_listed && i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        if (!strstr(bound, path) && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode))
            unlink(path);
    }
    if (listing)
        fclose(listing);
    free(bound);
    globfree(&files);
}

/* As root, we give the file to the process's user, but only if its real, effective and saved user
 * ids agree. Otherwise it has taken on that user only for a while. */
static uid_t user_for(pid_t client)
{
    struct member member;
    bool is_settled = geteuid() == 0 && family_read(client, &member) &&
                      member.users[0] == member.users[1] && member.users[0] == member.users[2];
    return is_settled ? member.users[0] : geteuid();
}

/* The owner is changed last, since the new one can put anything in the file's place. */
bool socket_files_bind(int socket, const struct sockaddr_un *address, pid_t client)
{
    const char *path = address->sun_path;
    const struct timespec times[] = {{0, UTIME_NOW}, {time(NULL), getpid()}};
    if (bind(socket, (const struct sockaddr *)address, sizeof *address) != 0)
        return false;
    if (chmod(path, LIVE_FILE_MODE) == 0 && utimensat(AT_FDCWD, path, times, 0) == 0 &&
        lchown(path, user_for(client), (gid_t)-1) == 0)
        return true;
    unlink(path);
    return false;
}

void socket_files_remove(int socket)
{
    struct sockaddr_un address = {0};
    if (getsockname(socket, (struct sockaddr *)&address, &(socklen_t){sizeof address - 1}) == 0 &&
        address.sun_path[0])
        unlink(address.sun_path);
}

/* The link count is checked because anyone may link a name to another user's socket, and the inode
 * because anyone may take a name that has just come free. */
int socket_files_connect(int socket, const struct sockaddr_un *address, const struct member *member)
{
    struct stat before;
    struct stat after;
    if (lstat(address->sun_path, &before) != 0 || !S_ISSOCK(before.st_mode) ||
        before.st_nlink != 1 || (before.st_uid != 0 && before.st_uid != member->users[1]))
        return ENOENT;
    if (connect(socket, (const struct sockaddr *)address, sizeof *address) != 0)
        return errno;
    return lstat(address->sun_path, &after) == 0 && after.st_ino == before.st_ino ? 0 : ENOENT;
}

/* Only users that we trust can connect to the file, so we believe the pid in the caller's name. */
struct ucred socket_files_caller(int socket)
{
    struct sockaddr_un address = {0};
    getpeername(socket, (struct sockaddr *)&address, &(socklen_t){sizeof address - 1});
    const char *name = address.sun_path + 1;
    size_t length = strlen(LIVE_CALLER_PREFIX);
    long pid = strncmp(name, LIVE_CALLER_PREFIX, length) == 0 ? strtol(name + length, NULL, 10) : 0;
    return (struct ucred){(pid_t)pid, geteuid(), getegid()};
}
