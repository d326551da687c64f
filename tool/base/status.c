#include "tool/base/status.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 500, NEXT_PROGRESS_MS = 100 };

static int exit_status = STATUS_TROUBLE;
static bool shows_progress;

bool status_is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

void status_fail(void)
{
    exit(exit_status);
}

void out_of_memory(void)
{
    progress_end();
    fputs("mcount: out of memory\n", stderr);
    status_fail();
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
    progress_now(what, done, all);
}

void progress_now(const char *what, size_t done, size_t all)
{
    if (!status_is_terminal(stderr))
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
