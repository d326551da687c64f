/* The exec family. The C library's members call each other directly, so each needs a wrapper. */
#include "crt/profile.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/run_notes.h"
#include "libmcount/entry/recorder.h"

#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

int execveat(int folder, const char *path, char *const arguments[], char *const environment[],
             int flags);

typedef int exec_function(const char *, char *const[], char *const[]);

/* The new program owes a profile too, which is how one that the runtime cannot enter is noticed. */
static __attribute__((noinline)) void owe_next(const char *file, char *const environment[])
{
    char copy[PATH_MAX];
    struct text text = text_in(copy, sizeof copy);
    careful_add(&text, file);
    run_notes_owe_next(copy[0] ? copy : NULL, wrap_keeps_variables(environment));
}

static void before(const char *file, char *const environment[])
{
    profile_before_exec();
    if (run_notes_program())
        owe_next(file, environment);
    wrap_expose_signals();
}

static int after_failure(int result)
{
    wrap_hide_signals(NULL);
    profile_after_failed_exec();
    if (recorder_is_here())
        run_notes_owe();
    else
        run_notes_settle();
    return result;
}

static int exec_array(exec_function *exec, const char *file, char *const arguments[],
                      char *const environment[])
{
    before(file, environment);
    return after_failure(exec(file, arguments, environment));
}

static int exec_list(exec_function *exec, const char *file, const char *first, va_list rest,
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
    return exec_array(exec, file, (char *const *)arguments,
                      environment_follows ? va_arg(rest, char *const *) : environ);
}

WRAPPER int execve(const char *path, char *const arguments[], char *const environment[])
{
    return exec_array(next()->execve, path, arguments, environment);
}

WRAPPER int execv(const char *path, char *const arguments[])
{
    return exec_array(next()->execve, path, arguments, environ);
}

WRAPPER int execvpe(const char *file, char *const arguments[], char *const environment[])
{
    return exec_array(next()->execvpe, file, arguments, environment);
}

WRAPPER int execvp(const char *file, char *const arguments[])
{
    return exec_array(next()->execvpe, file, arguments, environ);
}

#define LIST_WRAPPER(name, exec, environment_follows)                                 \
    WRAPPER int name(const char *file, const char *first, ...)                        \
    {                                                                                 \
        va_list rest;                                                                 \
        va_start(rest, first);                                                        \
        int result = exec_list(next()->exec, file, first, rest, environment_follows); \
        va_end(rest);                                                                 \
        return result;                                                                \
    }

LIST_WRAPPER(execl, execve, false)
LIST_WRAPPER(execle, execve, true)
LIST_WRAPPER(execlp, execvpe, false)

WRAPPER int fexecve(int fd, char *const arguments[], char *const environment[])
{
    before(NULL, environment);
    return after_failure(next()->fexecve(fd, arguments, environment));
}

WRAPPER int execveat(int folder, const char *path, char *const arguments[],
                     char *const environment[], int flags)
{
    before(path, environment);
    return after_failure(libc_result(SYS(execveat, folder, path, arguments, environment, flags)));
}
