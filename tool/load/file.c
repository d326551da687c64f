#include "tool/load/file.h"

#include "tool/base/memory.h"
#include "tool/format/limits.h"
#include "tool/load/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file may be a pipe, so the size from fstat is only a first guess. */
static bool read_all(int descriptor, struct bytes *content, struct error *error)
{
    struct stat status;
    if (checkpoint_is_open_as(descriptor))
        return checkpoint_read(descriptor, content, error);
    if (fstat(descriptor, &status) < 0)
        return FAIL(error, "%s", strerror(errno));
    for (size_t capacity = 0;
         status.st_size <= MOST_FILE_BYTES && content->size <= MOST_FILE_BYTES;) {
        if (content->size == capacity) {
            capacity = capacity ? 2 * capacity : (size_t)status.st_size + 4096;
            capacity = MIN(capacity, MOST_FILE_BYTES + 1);
            content->data = reallocate(content->data, capacity, 1);
        }
        ssize_t got = read(descriptor, content->data + content->size, capacity - content->size);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return FAIL(error, "%s", strerror(errno));
        content->size += got > 0 ? (size_t)got : 0;
    }
    return FAIL(error, "too large: over %d MiB", MOST_FILE_MIB);
}

bool file_read(const char *path, struct bytes *content, struct error *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, content, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, "%s", strerror(errno));
    bool is_read = read_all(descriptor, content, error);
    close(descriptor);
    return is_read;
}

static bool describe_regular(const char *path, struct stat *status)
{
    int result = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status);
    return result == 0 && S_ISREG(status->st_mode);
}

uid_t file_owner(const char *path)
{
    struct stat status;
    return describe_regular(path, &status) ? status.st_uid : geteuid();
}

int64_t file_written_ns(const char *path)
{
    struct stat status;
    int64_t ns;
    if (!describe_regular(path, &status) ||
        __builtin_mul_overflow(status.st_mtim.tv_sec, 1000000000, &ns) ||
        __builtin_add_overflow(ns, status.st_mtim.tv_nsec, &ns))
        return 0;
    return ns;
}
