#include "tool/run/child.h"

#include "tool/base/memory.h"
#include "tool/base/message.h"
#include "tool/load/file.h"
#include "tool/run/group_signal.h"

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

/* How long we wait for orphans: after Ctrl-C, some processes of a pipeline are still writing. */
enum { GRACE_STEPS = 30, GRACE_STEP_NS = 10000000 };

struct inherited {
    sigset_t mask;
    struct sigaction on_child;
};

/* Blocks all signals but those of job control, which must stop us with the rest of our group. */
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

static _Noreturn void exec_command(char *const *command, const char *elf,
                                   const struct inherited *inherited, int report)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* we cannot forward a SIGKILL that ends us */
    sigaction(SIGCHLD, &inherited->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
    /* execvp would pass an ELF file that the kernel cannot run to the shell, as a script. */
    if (elf)
        execv(elf, command);
    else
        execvp(command[0], command);
    int cause = errno;
    bool is_reported = write(report, &cause, sizeof cause) == sizeof cause;
    _exit(is_reported && cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE);
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static struct ending start(char *const *command, const char *elf, const struct inherited *inherited)
{
    int report[2];
    struct ending ending = {.start_ns = now_ns()};
    ending.pid = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (ending.pid < 0)
        fatal("cannot start a process: %s", strerror(errno));
    if (ending.pid == 0)
        exec_command(command, elf, inherited, report[1]);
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

/* The time spent waiting for a CPU. /proc has it only until the process is reaped. */
static int64_t ready_ns_of(pid_t pid)
{
    char *path = format_string("/proc/%d/schedstat", (int)pid);
    struct bytes content = {0};
    struct error error;
    char *text = file_read(path, &content, &error)
                     ? format_string("%.*s", (int)content.size, content.data)
                     : NULL;
    int64_t ns = text ? strtoll(strchrnul(text, ' '), NULL, 10) : 0;
    free(text);
    free(content.data);
    free(path);
    return ns;
}

static void reap_one(struct ending *ending, pid_t pid, bool follows_orphans)
{
    int status;
    struct rusage usage;
    bool is_command = pid == ending->pid && !ending->has_ended;
    if (is_command) {
        ending->end_ns = now_ns();
        ending->ready_ns = ready_ns_of(pid);
    }
    if (wait4(pid, &status, 0, &usage) < 0)
        return;
    if (is_command || follows_orphans) {
        ending->user_ns += ns_of(usage.ru_utime);
        ending->system_ns += ns_of(usage.ru_stime);
        ending->page_faults += usage.ru_minflt + usage.ru_majflt;
    }
    if (is_command) {
        ending->status = status;
        ending->has_ended = true;
    }
}

/* Reaps the command and the orphans that have ended. Returns whether a child still runs. */
static bool reap(struct ending *ending, bool follows_orphans)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
            return false;
        if (info.si_pid == 0)
            return true;
        reap_one(ending, info.si_pid, follows_orphans);
    }
}

/* A signal that is ignored, as under nohup, does not count. */
static bool asks_to_end(int number)
{
    struct sigaction action;
    return (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT) &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

int child_interruption(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (int number = 1; number < SIGRTMIN; number++)
        if (sigismember(&pending, number) == 1 && asks_to_end(number))
            return number;
    return 0;
}

static void relay(struct ending *ending, const sigset_t *taken, const struct group_signal *detector,
                  bool follows_orphans)
{
    while (reap(ending, follows_orphans) && !ending->has_ended) {
        siginfo_t info;
        int number = sigwaitinfo(taken, &info);
        if (number < 0 || number == SIGCHLD)
            continue;
        ending->interruption = asks_to_end(number) ? number : ending->interruption;
        bool has_it = group_signal_saw(detector, number) && getpgid(ending->pid) == getpgrp();
        bool sent_it = info.si_code <= 0 && info.si_pid == ending->pid;
        if (!has_it && !sent_it)
            kill(ending->pid, number);
    }
}

struct ending child_run(char *const *command, const char *elf)
{
    static struct inherited inherited;
    static sigset_t taken;
    static bool has_run;
    if (!has_run)
        taken = take_signals(&inherited);
    has_run = true;
    /* Children that we have already, from a shell that called exec or from an earlier run, could
     * not be told from the command's orphans. Then no orphans are followed. */
    bool follows_orphans =
        !reap(&(struct ending){0}, false) && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    struct group_signal detector = group_signal_start(command);
    struct ending ending = start(command, elf, &inherited);
    relay(&ending, &taken, &detector, follows_orphans);
    group_signal_end(&detector);
    for (int i = 0; follows_orphans && i < GRACE_STEPS && reap(&ending, true); i++)
        nanosleep(&(struct timespec){.tv_nsec = GRACE_STEP_NS}, NULL);
    ending.has_survivors = follows_orphans && reap(&ending, true);
    return ending;
}

void child_exit_like(const struct ending *ending)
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
