#include "tool/base/message.h"

#include "tool/base/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 500, NEXT_PROGRESS_MS = 100 };

static int exit_status = STATUS_TROUBLE;
static bool shows_progress;

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char line[3 * PATH_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    char *safe = text_printable(line);
    progress_end();
    fprintf(stderr, "mcount: %s\n", safe);
    free(safe);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(exit_status);
}

void out_of_memory(void)
{
    progress_end();
    fputs("mcount: out of memory\n", stderr);
    exit(exit_status);
}

void fatal_status(int status)
{
    exit_status = status;
}

void progress(const char *what, size_t done, size_t all)
{
    static long long next_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    long long now_ms = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    if (next_ms == 0)
        next_ms = now_ms + FIRST_PROGRESS_MS;
    if (now_ms < next_ms)
        return;
    next_ms = now_ms + NEXT_PROGRESS_MS;
    if (!text_is_terminal(stderr))
        return;
    if (all)
        fprintf(stderr, "\rmcount: %s, %zu of %zu\033[K", what, done, all);
    else
        fprintf(stderr, "\rmcount: %s, %zu\033[K", what, done);
    shows_progress = true;
}

void progress_end(void)
{
    if (shows_progress)
        fputs("\r\033[K", stderr);
    shows_progress = false;
}
