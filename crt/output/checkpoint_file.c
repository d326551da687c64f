#include "crt/output/checkpoint_file.h"

#include "gmon/checkpoint.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>

/* The file starts out long, because a process that changes its user or its root cannot lengthen it.
 * The mapping starts out short, because address space may be limited. */
enum { FIRST_FILE_BYTES = 64 << 20, FIRST_MAPPED_BYTES = 3 * CHECKPOINT_BLOCK_BYTES };
enum { MOST_PROFILE_BYTES = 512 << 20, SMALLEST_PAGE_BYTES = 4096 };

static char path[PATH_MAX], whole_path[PATH_MAX];
static struct checkpoint_head *head; /* the start of the mapping, or NULL */
static size_t file_bytes, mapped_bytes;
static uint64_t latest;

/* The kernel answers a length beyond the limit with SIGXFSZ. */
static size_t allowed_length(size_t wanted)
{
    return (size_t)least(wanted, sys_limit(RLIMIT_FSIZE));
}

void checkpoint_file_make(const char *profile_path)
{
    static const struct checkpoint_head empty = {CHECKPOINT_MAGIC, 0};
    const char *name = text_file_name(profile_path);
    struct text text = text_in(whole_path, sizeof whole_path);
    text_add(&text, "%s", profile_path);
    text = text_in(path, sizeof path);
    text_add(&text, "%.*s" CHECKPOINT_PREFIX "%s", (int)(name - profile_path), profile_path, name);
    file_bytes = allowed_length(FIRST_FILE_BYTES);
    if (text.cut || file_bytes < FIRST_MAPPED_BYTES)
        return;
    int fd = (int)SYS(openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    if (SYS(write, fd, &empty, sizeof empty) == sizeof empty && SYS(ftruncate, fd, file_bytes) == 0)
        head = pages_get_of_file(fd, mapped_bytes = FIRST_MAPPED_BYTES);
    SYS(close, fd);
    latest = 0;
    if (!head)
        SYS(unlinkat, AT_FDCWD, path, 0);
}

bool checkpoint_file_exists(void)
{
    return head;
}

static bool map_up_to(size_t end)
{
    if (end > file_bytes) {
        size_t length = allowed_length(2 * file_bytes);
        if (length < end || SYS(truncate, path, length) < 0)
            return false;
        file_bytes = length;
    }
    if (end <= mapped_bytes)
        return true;
    size_t size = (size_t)least(2 * end, file_bytes);
    struct checkpoint_head *larger = pages_grow(head, mapped_bytes, size);
    if (larger) {
        head = larger;
        mapped_bytes = size;
    }
    return larger;
}

/* Has the kernel add 0 to a word of each page. On a full disk that fails, where our own store would
 * raise SIGBUS. It is done every time, since some file systems take a new block for each change. */
static bool reserve(size_t offset, size_t size)
{
    enum { FUTEX_WAKE_OP_IN_PROCESS = 133, ADD_ZERO = 1 << 28 }; /* musl-gcc has no header */
    static uint32_t nobody_waits_here;
    for (size_t page = offset - offset % SMALLEST_PAGE_BYTES; page < offset + size;
         page += SMALLEST_PAGE_BYTES)
        if (SYS(futex, &nobody_waits_here, FUTEX_WAKE_OP_IN_PROCESS, 0, 0, (char *)head + page,
                ADD_ZERO) < 0)
            return false;
    return true;
}

/* `context` is the size so far. */
static int append(void *context, const void *data, size_t size)
{
    uint32_t *position = context;
    if (size > MOST_PROFILE_BYTES - *position)
        return -EFBIG;
    for (size_t done = 0; done < size;) {
        struct checkpoint_piece piece =
            checkpoint_piece(checkpoint_serial(latest) + 1, *position, size - done);
        size_t offset = (size_t)piece.offset;
        if (!map_up_to(offset + piece.size) || !reserve(offset, piece.size))
            return -ENOSPC;
        __builtin_memcpy((char *)head + offset, (const char *)data + done, piece.size);
        done += piece.size;
        *position += piece.size;
        /* The file keeps the data, which then does not count as the program's memory. */
        if (*position % CHECKPOINT_BLOCK_BYTES == 0)
            pages_drop((char *)head + offset + piece.size - CHECKPOINT_BLOCK_BYTES,
                       CHECKPOINT_BLOCK_BYTES);
    }
    return 0;
}

static bool publish(uint32_t size)
{
    if (!reserve(0, sizeof *head))
        return false;
    latest = checkpoint_latest(checkpoint_serial(latest) + 1, size);
    STORE(head->latest, latest);
    return true;
}

bool checkpoint_file_write(const struct file_contents *contents)
{
    uint32_t size = 0;
    bool was_empty = checkpoint_size(latest) == 0;
    if (!head || contents->produce(append, &size, contents->context) < 0 || !publish(size))
        return false;
    if (was_empty)
        SYS(unlinkat, AT_FDCWD, whole_path, 0);
    return true;
}

static void remove_file(void)
{
    SYS(unlinkat, AT_FDCWD, path, 0);
    pages_put(head, mapped_bytes);
    head = NULL;
}

void checkpoint_file_clear(void)
{
    if (head && checkpoint_size(latest) > 0 && !publish(0))
        remove_file();
}

void checkpoint_file_remove_if_empty(void)
{
    if (head && checkpoint_size(latest) == 0)
        remove_file();
}

void checkpoint_file_after_fork(void)
{
    head = NULL;
}
