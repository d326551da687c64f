#include "tool/run/child.h"

#include "tool/base/message.h"
#include "tool/run/witness.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The members of a pipeline that one Ctrl-C has ended do not all finish writing at once. */
enum { GRACE_STEPS = 30, GRACE_STEP_NS = 10000000 };

struct inherited {
    sigset_t mask;
    struct sigaction on_child;
};

/* Job control's signals are left to stop this process with the rest of its group. */
static sigset_t take_signals(struct inherited *inherited)
{
    sigset_t taken;
    sigfillset(&taken);
    sigdelset(&taken, SIGTSTP);
    sigdelset(&taken, SIGTTIN);
    sigdelset(&taken, SIGTTOU);
    sigprocmask(SIG_BLOCK, &taken, &inherited->mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited->on_child);
    return taken;
}

static _Noreturn void become(char *const *command, const char *elf,
                             const struct inherited *inherited, int report)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
    sigaction(SIGCHLD, &inherited->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
    /* execvp hands what the kernel cannot run to the shell, which would obey a program's bytes. */
    if (elf)
        execv(elf, command);
    else
        execvp(command[0], command);
    int cause = errno;
    bool is_reported = write(report, &cause, sizeof cause) == sizeof cause;
    _exit(is_reported && cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE);
}

static struct ending start(char *const *command, const char *elf, const struct inherited *inherited)
{
    int report[2];
    struct ending ending = {.pid = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1};
    if (ending.pid < 0)
        fatal("cannot start a process: %s", strerror(errno));
    if (ending.pid == 0)
        become(command, elf, inherited, report[1]);
    close(report[1]);
    if (read(report[0], &ending.exec_error, sizeof ending.exec_error) <= 0)
        ending.exec_error = 0;
    close(report[0]);
    return ending;
}

static int64_t ns_of(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

/* Collects the command if it has ended, and the orphans that have. True if some child still runs.
 */
static bool reap(struct ending *ending, bool follows_orphans)
{
    int status;
    struct rusage usage;
    pid_t pid;
    while ((pid = wait4(-1, &status, WNOHANG, &usage)) > 0) {
        if (pid == ending->pid || follows_orphans)
            ending->cpu_ns += ns_of(usage.ru_utime) + ns_of(usage.ru_stime);
        if (pid == ending->pid && !ending->has_ended) {
            ending->status = status;
            ending->has_ended = true;
        }
    }
    return pid == 0;
}

static void relay(struct ending *ending, const sigset_t *taken, const struct witness *witness,
                  bool follows_orphans)
{
    while (reap(ending, follows_orphans) && !ending->has_ended) {
        siginfo_t info;
        int number = sigwaitinfo(taken, &info);
        if (number < 0 || number == SIGCHLD)
            continue;
        bool has_it = witness_saw(witness, number) && getpgid(ending->pid) == getpgrp();
        bool sent_it = info.si_code <= 0 && info.si_pid == ending->pid;
        if (!has_it && !sent_it)
            kill(ending->pid, number);
    }
}

struct ending child_run(char *const *command, const char *elf)
{
    struct inherited inherited;
    sigset_t taken = take_signals(&inherited);
    /* A shell that calls exec leaves its children to us, and they cannot be told from orphans. */
    bool follows_orphans =
        !reap(&(struct ending){0}, false) && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    struct witness witness = witness_start(command);
    struct ending ending = start(command, elf, &inherited);
    relay(&ending, &taken, &witness, follows_orphans);
    witness_end(&witness);
    for (int i = 0; follows_orphans && i < GRACE_STEPS && reap(&ending, true); i++)
        nanosleep(&(struct timespec){.tv_nsec = GRACE_STEP_NS}, NULL);
    ending.has_survivors = follows_orphans && reap(&ending, true);
    return ending;
}

void child_imitate(const struct ending *ending)
{
    if (!WIFSIGNALED(ending->status))
        exit(WEXITSTATUS(ending->status));
    int number = WTERMSIG(ending->status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    prctl(PR_SET_DUMPABLE, 0); /* a core file of ours would replace the command's */
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    exit(128 + number);
}
