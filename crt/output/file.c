#include "crt/output/file.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/helper_thread.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRITE_TIMEOUT_NS (3 * NS_PER_SECOND)

/* The output moves to this descriptor or above, away from a program that expects the lowest free
 * number or closes all and starts over. It is low enough that the kernel's table need not grow. */
enum { HIGH_DESCRIPTOR = 60 };

enum { EXCHANGE_NAMES = 2 };

static int output = -1;
static bool is_in_helper; /* `output` is not among the program's descriptors */
static char nearby_path[PATH_MAX];

static int open_output(const char *path, int flags)
{
    int fd = sys_open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | flags);
    if (fd < 0)
        return fd;
    int high = (int)SYS(fcntl, fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (high >= 0)
        SYS(close, fd);
    STORE(output, high >= 0 ? high : fd);
    return 0;
}

/* Some file systems report a full disk only now. Returns the first error. */
static int close_output(int result)
{
    int closed = (int)SYS(close, EXCHANGE(output, -1));
    return result < 0 || closed == -EINTR ? result : closed;
}

void file_after_fork(void)
{
    if (output >= 0 && !is_in_helper)
        close_output(0);
    output = -1;
    is_in_helper = false;
}

/* Adds to the 64-bit total at `context`. */
static int count_bytes(void *context, const void *data, size_t size)
{
    (void)data;
    *(uint64_t *)context += size;
    return 0;
}

static int write_bytes(void *context, const void *data, size_t size)
{
    count_bytes(context, data, size);
    return sys_write_all(output, data, size, WRITE_TIMEOUT_NS);
}

static int write_contents(const struct file_contents *contents, uint64_t *size)
{
    *size = 0;
    return contents->produce(write_bytes, size, contents->context);
}

/* Starts nearby_path with the folder of `path`. */
static struct text beside(const char *path)
{
    struct text text = text_in(nearby_path, sizeof nearby_path);
    text_add(&text, "%.*s", (int)(text_file_name(path) - path), path);
    return text;
}

/* `old` is NULL if there is no file yet. */
static int write_and_rename(const char *path, const struct sys_file *old,
                            const struct file_contents *contents, bool is_private)
{
    struct text temporary = beside(path);
    text_add(&temporary, ".mcount-%u-%llu", (unsigned)sys_pid(),
             (unsigned long long)sys_clock_ns(CLOCK_REALTIME));
    int result = temporary.cut ? -ENAMETOOLONG : open_output(temporary.data, O_CREAT | O_EXCL);
    if (result < 0)
        return result;
    if (old || is_private)
        SYS(fchmod, output, is_private ? 0600 : old->mode & 0777);
    uint64_t size;
    result = close_output(write_contents(contents, &size));
    /* Renaming over a file makes ext4 write the data out there and then, which takes longer than
     * all else in a short run. An exchange is as atomic, and leaves the old file to be removed. */
    bool exchanged = result == 0 && old &&
                     SYS(renameat2, AT_FDCWD, temporary.data, AT_FDCWD, path, EXCHANGE_NAMES) == 0;
    if (result == 0 && !exchanged)
        result = (int)SYS(renameat2, AT_FDCWD, temporary.data, AT_FDCWD, path, 0);
    if (result < 0 || exchanged)
        SYS(unlinkat, AT_FDCWD, temporary.data, 0);
    return result;
}

/* Makes sure of the space before the old contents are touched. */
static int make_room(uint64_t old_size, uint64_t size)
{
    static const char zeros[4096];
    if (size > sys_limit(RLIMIT_FSIZE) || size > LONG_MAX)
        return -EFBIG;
    int result = 0;
    SYS(lseek, output, 0, SEEK_END);
    for (uint64_t done = old_size; done < size && result == 0; done += sizeof zeros)
        result = sys_write_all(output, zeros, least(size - done, sizeof zeros), WRITE_TIMEOUT_NS);
    if (result < 0)
        SYS(ftruncate, output, old_size);
    SYS(lseek, output, 0, SEEK_SET);
    return result;
}

static int overwrite(const char *path, const struct sys_file *old,
                     const struct file_contents *contents)
{
    int result = open_output(path, 0);
    if (result < 0)
        return result;
    uint64_t size = 0;
    if (S_ISREG(old->mode)) {
        contents->produce(count_bytes, &size, contents->context);
        result = make_room(old->size, size);
    }
    if (result == 0)
        result = write_contents(contents, &size);
    if (result == 0 && S_ISREG(old->mode))
        result = (int)SYS(ftruncate, output, size);
    return close_output(result);
}

/* Returns 1 if there is something to write over, 0 if there is nothing, or the reason not to. */
static int look_at(const char *path, struct sys_file *old)
{
    int result = sys_describe(path, AT_SYMLINK_NOFOLLOW, old);
    if (result < 0)
        return result == -ENOENT ? 0 : result;
    return S_ISLNK(old->mode) ? -ELOOP : S_ISDIR(old->mode) ? -EISDIR : 1;
}

enum file_kind file_kind(const char *path)
{
    struct sys_file old;
    if (look_at(path, &old) <= 0 || S_ISREG(old.mode))
        return FILE_ORDINARY;
    return old.is_null_device ? FILE_NULL_DEVICE : FILE_STREAM;
}

int file_check(const char *path)
{
    struct sys_file old;
    int exists = look_at(path, &old);
    if (exists < 0)
        return exists;
    /* faccessat answers for the real user, who is not the one to write in a set-uid program. */
    if (SYS(getuid) != SYS(geteuid) || SYS(getgid) != SYS(getegid) ||
        (exists && SYS(faccessat, AT_FDCWD, path, W_OK) == 0))
        return 0;
    struct text folder = beside(path);
    text_add(&folder, ".");
    return (int)SYS(faccessat, AT_FDCWD, folder.data, W_OK | X_OK);
}

int file_write(const char *path, const struct file_contents *contents, bool is_private)
{
    struct sys_file old;
    int exists = look_at(path, &old);
    if (exists < 0)
        return exists;
    if (exists && !S_ISREG(old.mode))
        return overwrite(path, &old, contents);
    int result = write_and_rename(path, exists ? &old : NULL, contents, is_private);
    bool cannot_rename =
        result == -EACCES || result == -EPERM || result == -EROFS || result == -EBUSY;
    return exists && cannot_rename ? overwrite(path, &old, contents) : result;
}

static bool descriptors_are_used_up(void)
{
    int first = sys_open("/", O_PATH);
    if (first < 0)
        return first == -EMFILE;
    int second = sys_open("/", O_PATH);
    SYS(close, first);
    if (second >= 0)
        SYS(close, second);
    return second == -EMFILE;
}

static void work_in_helper(void *argument)
{
    const struct helper_job *job = argument;
    STORE(is_in_helper, true);
    job->work(job->argument);
    STORE(is_in_helper, false);
}

void file_with_descriptors(void (*work)(void *), void *argument, bool apart)
{
    static _Alignas(16) char stack[32 << 10];
    struct helper_job job = {work_in_helper,
                             &(struct helper_job){.work = work, .argument = argument},
                             stack + sizeof stack, false, 0};
    if (!(apart || descriptors_are_used_up()) || !helper_thread_run(&job))
        work(argument);
}
