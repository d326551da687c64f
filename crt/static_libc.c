/* In a static link our wrappers replace the C library's functions instead of preceding them. */
#include "crt/next.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

/* Weak, since libc.so does not export them all. A weak reference pulls nothing out of libc.a, so
 * crt/archive.c does that. */
extern __typeof__(sigaction) __sigaction __attribute__((weak));
extern __typeof__(pthread_create) LIBC_INNER_PTHREAD_CREATE __attribute__((weak));
extern int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
    __attribute__((weak));
extern int __dlclose(void *handle) __attribute__((weak));

static int close_library(void *handle)
{
    return __dlclose ? __dlclose(handle) : -1;
}

static int start_child(int (*function)(void *), void *stack, int flags, void *argument,
                       pid_t *parents_word, void *thread_pointer, pid_t *childs_word)
{
    int result =
        __clone(function, stack, flags, argument, parents_word, thread_pointer, childs_word);
    return LIBC_INNER_CLONE_SETS_ERRNO ? result : libc_result(result);
}

/* ppoll is the same wait, and a cancellation point too. */
static int suspend(const sigset_t *mask)
{
    return ppoll(NULL, 0, NULL, mask);
}

static void exit_now(int status)
{
    SYS(exit_group, status);
}

static int exec_path(const char *path, char *const arguments[], char *const environment[])
{
    return libc_result(SYS(execve, path, arguments, environment));
}

static int exec_descriptor(int fd, char *const arguments[], char *const environment[])
{
    return libc_result(SYS(execveat, fd, "", arguments, environment, AT_EMPTY_PATH));
}

/* As POSIX asks of execvp, a file in no known format is given to the shell. */
static int exec_path_or_script(const char *path, char *const arguments[], char *const environment[])
{
    exec_path(path, arguments, environment);
    if (errno != ENOEXEC || !LIBC_EXECVP_RUNS_SCRIPTS)
        return -1;
    size_t count = 0;
    while (arguments[count])
        count++;
    const char *words[count + 3];
    size_t length = 0;
    words[length++] = "/bin/sh";
    words[length++] = path;
    for (size_t i = 1; i < count; i++)
        words[length++] = arguments[i];
    words[length] = NULL;
    return exec_path(words[0], (char *const *)words, environment);
}

static bool means_try_elsewhere(int error)
{
    return error == ENOENT || error == ENOTDIR || error == EACCES || error == ESTALE ||
           error == ENODEV || error == ETIMEDOUT;
}

static int exec_searching(const char *file, char *const arguments[], char *const environment[])
{
    if (!*file)
        return libc_result(-ENOENT);
    if (text_file_name(file) != file)
        return exec_path_or_script(file, arguments, environment);

    const char *folders = "/bin:/usr/bin";
    for (char *const *variable = environ; variable && *variable; variable++)
        if (text_after(*variable, "PATH="))
            folders = text_after(*variable, "PATH=");
    bool denied = false;
    char buffer[PATH_MAX];
    struct text path = text_in(buffer, sizeof buffer);
    while (folders) {
        folders = libc_search_step(&path, folders, file);
        if (path.cut)
            return libc_result(-ENAMETOOLONG);
        exec_path_or_script(buffer, arguments, environment);
        if (!means_try_elsewhere(errno))
            return -1;
        denied |= errno == EACCES;
    }
    return denied ? libc_result(-EACCES) : -1;
}

void static_libc_fill(struct next *table)
{
    table->sigaction = __sigaction;
    table->pthread_create = table->own_pthread_create = LIBC_INNER_PTHREAD_CREATE;
    table->own_pthread_join = pthread_join;
    table->clone = table->own_clone = start_child;
    table->sigsuspend = suspend;
    table->dlclose = close_library;
    table->execve = exec_path;
    table->execvpe = exec_searching;
    table->fexecve = exec_descriptor;
    table->exit_now = exit_now;
}
