/* System calls made directly. The C library's wrappers would set errno, act on thread cancellation,
 * and may have been replaced by the program with profiled functions.
 * Failure is a negative error number. Context: all of it is safe anywhere. */
#ifndef LIBMCOUNT_BASE_SYS_H
#define LIBMCOUNT_BASE_SYS_H

#include "libmcount/arch/arch.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_US UINT64_C(1000)

/* Newer than some C libraries. Each has one number on every CPU. */
enum { SYS_PIDFD_OPEN = 434, SYS_CLONE3 = 435, SYS_CLOSE_RANGE = 436, SYS_PIDFD_GETFD = 438 };

/* The kernel's timespec, which on a 32-bit CPU need not be the C library's. */
struct sys_time {
    long seconds;
    long nanoseconds;
};

struct sys_file {
    uint64_t device, inode;
    uint64_t born_ns; /* where it is known; it tells apart files that had one inode in turn */
    uint64_t size;
    uint64_t modified_ns;
    uint32_t mode, links, owner;
    bool is_null_device;
};

static inline int sys_pid(void)
{
    return (int)SYS(getpid);
}

static inline int sys_tid(void)
{
    return (int)SYS(gettid);
}

struct sys_time sys_time_from_ns(uint64_t ns);

/* Both give 0 for a clock that cannot be read. */
uint64_t sys_clock_ns(clockid_t clock);
uint64_t sys_clock_resolution_ns(clockid_t clock);

/* The kernel's name for a thread's CPU clock, as other threads can read it. */
static inline clockid_t sys_thread_clock(int tid)
{
    return (clockid_t)(~(unsigned)tid << 3 | 6);
}

/* The same thread's clock that advances by a whole tick whenever a tick finds it running. */
static inline clockid_t sys_tick_clock(clockid_t thread_clock)
{
    return thread_clock & ~3;
}

/* The same for the ticks that find it in user code. */
static inline clockid_t sys_user_tick_clock(clockid_t thread_clock)
{
    return sys_tick_clock(thread_clock) | 1;
}

static inline void *sys_address_or_null(long result)
{
    return result < 0 && result > -4096 ? NULL : (void *)result;
}

/* mmap, from the start of a file; NULL on failure. */
static inline void *sys_map(void *at, size_t size, int protection, int flags, int fd)
{
#ifdef SYS_mmap2
    return sys_address_or_null(SYS(mmap2, at, size, protection, flags, fd, 0));
#else
    return sys_address_or_null(SYS(mmap, at, size, protection, flags, fd, 0));
#endif
}

void sys_sleep_ns(uint64_t ns);

/* The soft limit on a resource; UINT64_MAX if there is none, or it cannot be read. */
static inline uint64_t sys_limit(int resource)
{
    uint64_t soft_and_hard[] = {UINT64_MAX, UINT64_MAX};
    SYS(prlimit64, 0, resource, NULL, soft_and_hard);
    return soft_and_hard[0];
}

/* 0 if the aligned word at `address` can be read, and -EFAULT if it cannot. A futex requeue of no
 * waiters only reads the word. Emulators and nearly all sandboxes allow futexes. */
static inline int sys_try_address(uintptr_t address)
{
    enum { FUTEX_COMPARE_AND_REQUEUE_IN_PROCESS = 132 };
    static uint32_t nowhere;
    long result = SYS(futex, address, FUTEX_COMPARE_AND_REQUEUE_IN_PROCESS, 0, 0, &nowhere, 0);
    return result == -EAGAIN ? 0 : (int)result;
}

/* Copies memory that may be unmapped at any moment. Returns how much of it was there. */
static inline long sys_copy(void *to, uintptr_t from, size_t size)
{
    const uintptr_t here[] = {(uintptr_t)to, size}, there[] = {from, size};
    return SYS(process_vm_readv, sys_tid(), here, 1, there, 1, 0);
}

/* Gives the calling thread a table of descriptors of its own, with only those below `first`. */
static inline int sys_leave_descriptors_from(int first)
{
    enum { UNSHARE_FIRST = 2 };
    return (int)SYS_NUMBERED(SYS_CLOSE_RANGE, first, -1, UNSHARE_FIRST);
}

/* Describes `path`; `flags` is 0 or AT_SYMLINK_NOFOLLOW. */
int sys_describe(const char *path, int flags, struct sys_file *file);
int sys_describe_fd(int fd, struct sys_file *file);

static inline bool sys_same_file(const struct sys_file *a, const struct sys_file *b)
{
    return a->device == b->device && a->inode == b->inode && a->born_ns == b->born_ns;
}

/* Returns a descriptor that exec closes. A new file has mode 0666, less the umask. */
int sys_open(const char *path, int flags);

/* Returns how much of the start of the file was read. */
long sys_read_file(const char *path, void *data, size_t size);

/* Gives `take` the first 95 bytes of each line, or nothing if the file cannot be read. It is for
 * /proc/PID/status, whose list of groups may be longer than any buffer. */
void sys_read_lines(const char *path, void (*take)(const char *line, void *context), void *context);

/* How far a folder has been read. Zero is its start. */
struct sys_listing {
    long at, length;
    _Alignas(8) char entries[8 << 10];
};

/* The next name in an open folder; NULL after the last, or on an error. */
const char *sys_next_name(int folder, struct sys_listing *listing);

/* Writes all of `data`, or gives ETIMEDOUT once `fd` has taken nothing for `timeout_ns`. The
 * SIGPIPE or SIGXFSZ that a failure raises is discarded. Call it with signals blocked. */
int sys_write_all(int fd, const void *data, size_t size, uint64_t timeout_ns);

#endif
