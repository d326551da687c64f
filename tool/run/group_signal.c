#include "tool/run/group_signal.h"

#include "tool/base/message.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Erases the detector's command line and name, so that pkill for mcount or the command misses
 * it. */
static void hide_name(char *const *command)
{
    while (command[1])
        command++;
    memset(program_invocation_name, 0,
           (size_t)(*command + strlen(*command) - program_invocation_name));
    prctl(PR_SET_NAME, "signal-witness");
}

static _Noreturn void answer(int socket)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    for (int number; read(socket, &number, sizeof number) == sizeof number;) {
        sigemptyset(&signals);
        sigaddset(&signals, number);
        char has_it = (char)(sigtimedwait(&signals, NULL, &(struct timespec){0}) == number);
        send(socket, &has_it, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

struct group_signal group_signal_start(char *const *command)
{
    int ends[2];
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0)
        fatal("cannot start a process: %s", strerror(errno));
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) {
        hide_name(command);
        answer(ends[1]);
    }
    return (struct group_signal){pid, ends[0]};
}

bool group_signal_saw(const struct group_signal *detector, int number)
{
    char has_it = 0;
    return send(detector->socket, &number, sizeof number, MSG_NOSIGNAL) == sizeof number &&
           read(detector->socket, &has_it, 1) == 1 && has_it;
}

void group_signal_end(const struct group_signal *detector)
{
    close(detector->socket);
    waitpid(detector->pid, NULL, 0);
}
