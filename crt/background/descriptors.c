#include "crt/background/descriptors.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

int descriptors_unshare(void)
{
    static const char path[] = "/proc/thread-self/fd";
    if (sys_leave_descriptors_from(0) == 0)
        return 0;
    int error = sys_describe(path, 0, &(struct sys_file){0});
    if (error || (error = (int)SYS(unshare, CLONE_FILES)))
        return error;
    SYS(close, 0); /* so that one is free for the folder */
    int folder = sys_open(path, O_RDONLY | O_DIRECTORY);
    struct sys_listing listing = {0};
    uint64_t fd = 0;
    for (const char *name; (name = sys_next_name(folder, &listing));)
        if (text_read_number(name, &fd) && (int)fd != folder)
            SYS(close, fd);
    return folder < 0 ? folder : (int)SYS(close, folder);
}

/* Service managers' seccomp filters kill a process for pidfd_getfd, so it is not tried under any
 * filter. The pidfd and its duplicate take descriptors 0 and 1, so that the copy becomes 2. */
bool descriptors_borrow_stderr(void)
{
    if (SYS(prctl, PR_GET_SECCOMP, 0, 0, 0, 0) != 0)
        return false;
    long process = SYS_NUMBERED(SYS_PIDFD_OPEN, sys_pid());
    SYS(dup, process);
    return SYS_NUMBERED(SYS_PIDFD_GETFD, process, STDERR_FILENO) == STDERR_FILENO;
}

void descriptors_return_stderr(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        SYS(close, fd);
}
