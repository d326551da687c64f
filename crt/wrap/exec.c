/* The exec family. The C library's members call each other directly, so each needs a wrapper. */
#include "crt/checkpoint.h"
#include "crt/foreign.h"
#include "crt/profile.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/run_status.h"
#include "libmcount/entry/recorder.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

int execveat(int folder, const char *path, char *const arguments[], char *const environment[],
             int flags);

enum way { BY_PATH, BY_SEARCH, BY_DESCRIPTOR, BY_FOLDER };

struct new_program {
    const char *file;
    char *const *environment;
};

/* Marks the new program's profile as pending, so that `mcount run` notices if it writes none. */
static void mark_pending(void *argument)
{
    const struct new_program *new_program = argument;
    char copy[PATH_MAX];
    struct text name = text_in(copy, sizeof copy);
    safe_read_string(&name, new_program->file);
    run_status_before_exec(copy[0] ? copy : NULL, wrap_keeps_variables(new_program->environment));
}

static int after_failure(int result)
{
    wrap_hide_signals(NULL);
    profile_after_failed_exec();
    checkpoints_after_failed_exec();
    if (recorder_is_here())
        run_status_pending();
    else
        run_status_written();
    return result;
}

static int pass_on(enum way way, struct target target, char *const arguments[],
                   char *const environment[], int flags)
{
    switch (way) {
    case BY_PATH: return next()->execve(target.file, arguments, environment);
    case BY_SEARCH: return next()->execvpe(target.file, arguments, environment);
    case BY_DESCRIPTOR: return next()->fexecve(target.folder, arguments, environment);
    default:
        return libc_result(
            SYS(execveat, target.folder, target.file, arguments, environment, flags));
    }
}

static int exec_at(enum way way, int folder, const char *file, char *const arguments[],
                   char *const environment[], int flags)
{
    profile_before_exec();
    if (run_status_program())
        own_stack_borrow(mark_pending, &(struct new_program){file, environment});
    struct target target = {folder, file, way == BY_SEARCH};
    char *room[foreign_room(target, environment)];
    environment = foreign_environment(environment, room, COUNT_OF(room));
    wrap_expose_signals();
    return after_failure(pass_on(way, target, arguments, environment, flags));
}

static int exec_list(enum way way, const char *file, const char *first, va_list rest,
                     bool environment_follows)
{
    size_t count = 0;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);

    const char *arguments[count + 1];
    arguments[0] = first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, const char *);
    return exec_at(way, AT_FDCWD, file, (char *const *)arguments,
                   environment_follows ? va_arg(rest, char *const *) : environ, 0);
}

WRAPPER int execve(const char *path, char *const arguments[], char *const environment[])
{
    return exec_at(BY_PATH, AT_FDCWD, path, arguments, environment, 0);
}

WRAPPER int execv(const char *path, char *const arguments[])
{
    return exec_at(BY_PATH, AT_FDCWD, path, arguments, environ, 0);
}

WRAPPER int execvpe(const char *file, char *const arguments[], char *const environment[])
{
    return exec_at(BY_SEARCH, AT_FDCWD, file, arguments, environment, 0);
}

WRAPPER int execvp(const char *file, char *const arguments[])
{
    return exec_at(BY_SEARCH, AT_FDCWD, file, arguments, environ, 0);
}

#define LIST_WRAPPER(name, way, environment_follows)                         \
    WRAPPER int name(const char *file, const char *first, ...)               \
    {                                                                        \
        va_list rest;                                                        \
        va_start(rest, first);                                               \
        int result = exec_list(way, file, first, rest, environment_follows); \
        va_end(rest);                                                        \
        return result;                                                       \
    }

LIST_WRAPPER(execl, BY_PATH, false)
LIST_WRAPPER(execle, BY_PATH, true)
LIST_WRAPPER(execlp, BY_SEARCH, false)

WRAPPER int fexecve(int fd, char *const arguments[], char *const environment[])
{
    return exec_at(BY_DESCRIPTOR, fd, "", arguments, environment, 0);
}

WRAPPER int execveat(int folder, const char *path, char *const arguments[],
                     char *const environment[], int flags)
{
    return exec_at(BY_FOLDER, folder, path, arguments, environment, flags);
}
