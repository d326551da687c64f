#include "tool/load/checkpoint.h"

#include "gmon/checkpoint.h"
#include "tool/base/memory.h"
#include "tool/base/text.h"
#include "tool/format/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 20 };

static bool read_head(int descriptor, struct checkpoint_head *head)
{
    return pread(descriptor, head, sizeof *head, 0) == sizeof *head &&
           memcmp(head->magic, CHECKPOINT_MAGIC, sizeof head->magic) == 0;
}

bool checkpoint_is_open_as(int descriptor)
{
    return read_head(descriptor, &(struct checkpoint_head){0});
}

/* A FIFO is not opened: its writer would start to write, and fail when we close it. */
enum checkpoint_state checkpoint_state(const char *path)
{
    struct stat status;
    int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                         ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                         : -1;
    if (descriptor < 0)
        return CHECKPOINT_NONE;
    struct checkpoint_head head;
    bool is_one = read_head(descriptor, &head);
    close(descriptor);
    if (!is_one)
        return CHECKPOINT_NONE;
    return checkpoint_size(head.latest) > 0 ? CHECKPOINT_FILLED : CHECKPOINT_EMPTY;
}

char *checkpoint_replacing(const char *path)
{
    const char *name = text_file_name(path);
    char *checkpoint = format_string("%.*s" CHECKPOINT_PREFIX "%s", (int)(name - path), path, name);
    struct stat status;
    if (lstat(checkpoint, &status) == 0 && S_ISREG(status.st_mode) &&
        checkpoint_state(checkpoint) == CHECKPOINT_FILLED)
        return checkpoint;
    free(checkpoint);
    return NULL;
}

static bool read_slot(int descriptor, uint64_t latest, struct bytes *content, struct error *error)
{
    uint32_t size = checkpoint_size(latest);
    if (size == 0)
        return FAIL(error, "the process has left no checkpoint in it");
    if (size > MOST_FILE_BYTES)
        return FAIL(error, "too large: over %d MiB", MOST_FILE_MIB);
    content->data = reallocate(content->data, size, 1);
    for (content->size = 0; content->size < size;) {
        struct checkpoint_piece piece = checkpoint_piece(
            checkpoint_serial(latest), (uint32_t)content->size, size - content->size);
        ssize_t got =
            pread(descriptor, content->data + content->size, piece.size, (off_t)piece.offset);
        if (got <= 0)
            return FAIL(error, "%s", got < 0 ? strerror(errno) : "the file is cut off");
        content->size += (size_t)got;
    }
    return true;
}

/* The process changes the head before it reuses a slot, so a read is good if the head stayed. */
bool checkpoint_read(int descriptor, struct bytes *content, struct error *error)
{
    struct checkpoint_head before, after;
    for (int tries = 0; tries < MOST_TRIES && read_head(descriptor, &before); tries++) {
        if (!read_slot(descriptor, before.latest, content, error))
            return false;
        if (read_head(descriptor, &after) && after.latest == before.latest)
            return true;
    }
    return FAIL(error, "it changes faster than it can be read");
}
