#include "tool/base/output.h"

#include "tool/base/memory.h"
#include "tool/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *destination;
static char temporary[PATH_MAX + 32];
static volatile sig_atomic_t has_temporary;

static void remove_temporary(void)
{
    if (has_temporary)
        unlink(temporary);
    has_temporary = false;
}

static void end_by_signal(int number)
{
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_temporary(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    static bool is_guarded;
    if (is_guarded)
        return;
    is_guarded = true;
    atexit(remove_temporary);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], end_by_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static int create_temporary(const char *path)
{
    snprintf(temporary, sizeof temporary, "%.*s.mcount-XXXXXX", (int)(text_file_name(path) - path),
             path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    has_temporary = descriptor >= 0;
    return descriptor;
}

static FILE *open_file(const char *path)
{
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fopen(path, "we");
    if (exists ? access(path, W_OK) < 0 : errno != ENOENT)
        return NULL;
    guard_temporary();
    int descriptor = create_temporary(path);
    if (descriptor < 0)
        return exists && errno == EACCES ? fopen(path, "we") : NULL;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, exists ? old.st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

FILE *output_try_open(const char *path, struct error *error)
{
    progress_end();
    signal(SIGXFSZ, SIG_IGN);
    if (!path || strcmp(path, "-") == 0) {
        signal(SIGPIPE, SIG_DFL); /* a reader that has seen enough is no error to report */
        destination = "standard output";
        return stdout;
    }
    destination = path;
    FILE *stream = open_file(path);
    if (!stream) {
        error_set(error, "%s", strerror(errno));
        remove_temporary();
    }
    return stream;
}

bool output_try_close(FILE *stream, struct error *error)
{
    int cause = ferror(stream) ? (errno ? errno : EIO) : 0;
    if ((stream == stdout ? fflush(stream) : fclose(stream)) != 0)
        cause = errno;
    if (!cause && has_temporary && rename(temporary, destination) < 0)
        cause = errno;
    if (cause) {
        remove_temporary();
        return FAIL(error, "%s", strerror(cause));
    }
    has_temporary = false;
    return true;
}

FILE *output_open(const char *path)
{
    struct error error;
    FILE *stream = output_try_open(path, &error);
    if (!stream)
        fatal("%s: %s", path, error.cause);
    return stream;
}

void output_close(FILE *stream)
{
    struct error error;
    if (!output_try_close(stream, &error))
        fatal("%s: %s", destination, error.cause);
}

bool output_check(const char *path, struct error *error)
{
    struct stat old;
    int cause = 0;
    if (stat(path, &old) == 0) {
        cause = S_ISDIR(old.st_mode) ? EISDIR : access(path, W_OK) < 0 ? errno : 0;
    } else if (errno != ENOENT || !*text_file_name(path)) {
        cause = errno;
    } else {
        int descriptor = create_temporary(path);
        if (descriptor < 0)
            cause = errno;
        else
            close(descriptor);
        remove_temporary();
    }
    return cause ? FAIL(error, "%s", strerror(cause)) : true;
}

void output_require_binary(const char *path)
{
    struct error error;
    bool is_standard_output = strcmp(path, "-") == 0;
    if (is_standard_output && isatty(STDOUT_FILENO))
        fatal("standard output is a terminal, and the profile is not text");
    if (!is_standard_output && !output_check(path, &error))
        fatal("%s: %s", path, error.cause);
}
