#include "libmcount/base/sys.h"

#include "libmcount/base/mask.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

/* statx has one layout on every CPU, but not every C library declares it. */
struct kernel_statx {
    uint32_t mask, block_size;
    uint64_t attributes;
    uint32_t links, uid, gid;
    uint16_t mode, unused;
    uint64_t inode, size, blocks, attributes_mask;
    struct {
        int64_t seconds;
        uint32_t nanoseconds, unused;
    } accessed, born, changed, modified;
    uint32_t special_major, special_minor, device_major, device_minor;
    uint64_t spare[14];
};

struct kernel_dirent {
    uint64_t inode, next;
    unsigned short size;
    unsigned char type;
    char name[];
};

enum { STATX_BASICS_AND_BIRTH = 0xfff };

struct sys_time sys_time_from_ns(uint64_t ns)
{
    return (struct sys_time){(long)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

static uint64_t ask_clock(long call, clockid_t clock)
{
    struct sys_time time = {0, 0};
    SYS_NUMBERED(call, clock, &time);
    return (unsigned long)time.seconds * NS_PER_SECOND + (unsigned long)time.nanoseconds;
}

uint64_t sys_clock_ns(clockid_t clock)
{
    return ask_clock(SYS_clock_gettime, clock);
}

uint64_t sys_clock_resolution_ns(clockid_t clock)
{
    return ask_clock(SYS_clock_getres, clock);
}

void sys_sleep_ns(uint64_t ns)
{
    struct sys_time time = sys_time_from_ns(ns);
    SYS(nanosleep, &time, NULL);
}

static int describe(int fd, const char *path, int flags, struct sys_file *file)
{
    struct kernel_statx status = {0};
    int result = (int)SYS(statx, fd, path, flags, STATX_BASICS_AND_BIRTH, &status);
    *file = (struct sys_file){
        .device = (uint64_t)status.device_major << 32 | status.device_minor,
        .inode = status.inode,
        .born_ns = (uint64_t)status.born.seconds * NS_PER_SECOND + status.born.nanoseconds,
        .size = status.size,
        .modified_ns =
            (uint64_t)status.modified.seconds * NS_PER_SECOND + status.modified.nanoseconds,
        .mode = status.mode,
        .links = status.links,
        .owner = status.uid,
        .is_null_device =
            S_ISCHR(status.mode) && status.special_major == 1 && status.special_minor == 3,
    };
    return result;
}

int sys_describe(const char *path, int flags, struct sys_file *file)
{
    return describe(AT_FDCWD, path, flags, file);
}

int sys_describe_fd(int fd, struct sys_file *file)
{
    return describe(fd, "", AT_EMPTY_PATH, file);
}

int sys_open(const char *path, int flags)
{
    return (int)SYS(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, 0666);
}

const char *sys_next_name(int folder, struct sys_listing *listing)
{
    if (listing->at >= listing->length) {
        listing->at = 0;
        listing->length = SYS(getdents64, folder, listing->entries, sizeof listing->entries);
        if (listing->length <= 0)
            return NULL;
    }
    const struct kernel_dirent *entry = (const void *)(listing->entries + listing->at);
    listing->at += entry->size;
    return entry->name;
}

long sys_read_file(const char *path, void *data, size_t size)
{
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0)
        return fd;
    long result = SYS(read, fd, data, size);
    SYS(close, fd);
    return result;
}

void sys_read_lines(const char *path, void (*take)(const char *line, void *context), void *context)
{
    int fd = sys_open(path, O_RDONLY);
    if (fd < 0)
        return;
    char piece[512] = "", line[96] = "";
    size_t length = 0;
    for (long count; (count = SYS(read, fd, piece, sizeof piece)) > 0;) {
        for (long i = 0; i < count; i++) {
            if (piece[i] == '\n') {
                line[length] = '\0';
                take(line, context);
                length = 0;
            } else if (length < sizeof line - 1) {
                line[length++] = piece[i];
            }
        }
    }
    SYS(close, fd);
}

static long write_when_ready(int fd, const void *data, size_t size, uint64_t timeout_ns)
{
    struct pollfd wanted = {.fd = fd, .events = POLLOUT};
    struct sys_time timeout = sys_time_from_ns(timeout_ns);
    if (SYS(ppoll, &wanted, 1, &timeout, NULL, 0) == 0)
        return -ETIMEDOUT;
    long written = SYS(write, fd, data, size);
    return written == 0 ? -EIO : written;
}

int sys_write_all(int fd, const void *data, size_t size, uint64_t timeout_ns)
{
    signal_mask pending_before = mask_pending();
    for (const char *next = data; size > 0;) {
        long written = write_when_ready(fd, next, size, timeout_ns);
        if (written == -EINTR || written == -EAGAIN)
            continue;
        if (written == -EPIPE)
            mask_take(mask_of(SIGPIPE) & ~pending_before, NULL);
        if (written == -EFBIG)
            mask_take(mask_of(SIGXFSZ) & ~pending_before, NULL);
        if (written < 0)
            return (int)written;
        next += written;
        size -= (size_t)written;
    }
    return 0;
}
