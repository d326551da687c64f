#include "crt/live/socket_file.h"

#include "gmon/live.h"
#include "libmcount/base/sys.h"

#include <fcntl.h>
#include <sys/stat.h>

static struct sockaddr_un own;
static int own_pid; /* a child must leave its parent's file alone */

int socket_file_bind(int socket, const struct sockaddr_un *address)
{
    struct sys_file folder;
    long result = sys_describe(LIVE_FOLDER, 0, &folder);
    if (result == 0 && !live_folder_is_safe(folder.mode))
        return -EACCES;
    result = result < 0 ? result : SYS(bind, socket, address, sizeof *address);
    if (result < 0)
        return (int)result;
    own = *address;
    own_pid = sys_pid();
    return (int)SYS(fchmodat, AT_FDCWD, own.sun_path, LIVE_FILE_MODE);
}

void socket_file_remove(void)
{
    if (own_pid && own_pid == sys_pid())
        SYS(unlinkat, AT_FDCWD, own.sun_path, 0);
    own_pid = 0;
}

/* The file's owner identifies the reader. Anyone may make a link to another user's socket, or take
 * a name that has just come free, so the file must have one link and stay the same. */
int socket_file_connect(int socket, const struct sockaddr_un *address, struct ucred *reader)
{
    struct sys_file before;
    struct sys_file after;
    if (sys_describe(address->sun_path, AT_SYMLINK_NOFOLLOW, &before) != 0 ||
        !S_ISSOCK(before.mode) || before.links != 1)
        return -ENOENT;
    int result = (int)SYS(connect, socket, address, sizeof *address);
    if (result == 0 && sys_describe(address->sun_path, AT_SYMLINK_NOFOLLOW, &after) == 0 &&
        sys_same_file(&before, &after))
        *reader =
            (struct ucred){.pid = (pid_t)(after.modified_ns % NS_PER_SECOND), .uid = after.owner};
    return result;
}
