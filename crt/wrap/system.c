/* system. If the program ignores a signal that we use, it must really be ignored while the child
 * starts. The C library's system does not tell when that is over, so we would miss the signal until
 * the command ends. In that case, and in a static link, this file implements system itself. */
#include "crt/signal/disposition.h"
#include "crt/signal/virtual_mask.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/lock.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* These are ignored while any command runs. */
static const int from_terminal[] = {SIGINT, SIGQUIT};
static struct sigaction actions_before[COUNT_OF(from_terminal)];
static unsigned commands;
static struct lock lock;

struct command {
    pid_t pid; /* 0 unless it runs */
    signal_mask mask_before;
};

/* Returns the signals whose default action the child must get back. */
static __attribute__((noinline)) signal_mask ignore_terminal(void)
{
    signal_mask to_default = 0;
    lock_take(&lock);
    for (size_t i = 0; i < COUNT_OF(from_terminal); i++) {
        if (commands == 0)
            disposition_change(from_terminal[i], &(struct sigaction){.sa_handler = SIG_IGN},
                               &actions_before[i]);
        to_default |= actions_before[i].sa_handler == SIG_IGN ? 0 : mask_of(from_terminal[i]);
    }
    commands++;
    lock_release(&lock);
    return to_default;
}

/* Also runs when the thread is cancelled, and then kills the command. */
static void finish(void *argument)
{
    const struct command *command = argument;
    if (command->pid && SYS(kill, command->pid, SIGKILL) == 0)
        while (SYS(wait4, command->pid, NULL, 0, NULL) == -EINTR)
            continue;
    lock_take(&lock);
    commands--;
    for (size_t i = 0; commands == 0 && i < COUNT_OF(from_terminal); i++)
        disposition_change(from_terminal[i], &actions_before[i], NULL);
    lock_release(&lock);
    virtual_mask_change(SIG_SETMASK, &command->mask_before);
}

static int start_shell(struct command *command, const char *line, signal_mask to_default)
{
    posix_spawnattr_t attributes;
    sigset_t signals = {0};
    posix_spawnattr_init(&attributes);
    mask_to_set(to_default, &signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    mask_to_set(command->mask_before, &signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    const char *words[] = {"sh", "-c", line, NULL, NULL};
    if (libc_system_ends_options()) {
        words[2] = "--";
        words[3] = line;
    }
    wrap_expose_signals();
    int error = posix_spawn(&command->pid, "/bin/sh", NULL, &attributes, (char **)words, environ);
    wrap_hide_signals(NULL);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int run(struct command *command, const char *line, signal_mask to_default)
{
    int status = -1, error = start_shell(command, line, to_default);
    if (error) {
        errno = error;
        status = LIBC_IS_GLIBC ? 127 << 8 : -1;
    }
    while (!error && waitpid(command->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    command->pid = 0;
    return status;
}

WRAPPER int system(const char *line)
{
    int status = -1;
    if (next()->system && !disposition_pretends()) {
        virtual_mask_expose();
        status = next()->system(line);
        virtual_mask_renew();
        return status;
    }
    signal_mask to_default = ignore_terminal(), child_signal = mask_of(SIGCHLD);
    struct command command = {0, virtual_mask_change(SIG_BLOCK, &child_signal)};
    pthread_cleanup_push(finish, &command);
    status = run(&command, line ? line : "exit 0", to_default);
    pthread_cleanup_pop(true);
    return line ? status : status == 0;
}
