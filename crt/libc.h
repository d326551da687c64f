/* The C library's side of our wrappers, and where glibc and musl differ. */
#ifndef CRT_LIBC_H
#define CRT_LIBC_H

#include "libmcount/base/text.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <wordexp.h>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#define LIBC_IS_GLIBC 1
#else
#define LIBC_IS_GLIBC 0
#endif

/* libc.a's internal name for pthread_create. Weak references to both names would not work: the old
 * libpthread.a refers to __pthread_create, which makes ours strong, and does not define it. */
#if defined __GLIBC__ && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#define LIBC_INNER_PTHREAD_CREATE __pthread_create_2_1
#else
#define LIBC_INNER_PTHREAD_CREATE __pthread_create
#endif

/* glibc's versions of some functions, on the CPUs where it also has older ones. */
#ifdef __i386__
#define LIBC_PTHREAD_CREATE_VERSION "GLIBC_2.1"
#define LIBC_POPEN_VERSION "GLIBC_2.1"
#else
#define LIBC_PTHREAD_CREATE_VERSION NULL
#define LIBC_POPEN_VERSION NULL
#endif
#if defined __i386__ || defined __x86_64__ || defined __arm__
#define LIBC_POSIX_SPAWN_VERSION "GLIBC_2.15"
#else
#define LIBC_POSIX_SPAWN_VERSION NULL
#endif

enum {
    LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS = LIBC_IS_GLIBC,
    LIBC_SIGNAL_ADDS_ITSELF_TO_MASK = LIBC_IS_GLIBC,
    LIBC_INNER_CLONE_SETS_ERRNO = LIBC_IS_GLIBC,
    LIBC_EXECVP_RUNS_SCRIPTS = LIBC_IS_GLIBC,
};

/* The minor version of the running glibc: 36 for 2.36. It is 0 for musl. */
static inline unsigned libc_minor_version(void)
{
    uint64_t number = 0;
#ifdef __GLIBC__
    const char *minor = text_after(gnu_get_libc_version(), "2.");
    if (minor)
        text_read_number(minor, &number);
#endif
    return (unsigned)number;
}

/* Whether abort unblocks SIGABRT before it raises it for the first time. Otherwise a blocked one
 * comes only when abort has restored the default action. */
static inline bool libc_abort_unblocks_first(void)
{
    return LIBC_IS_GLIBC && libc_minor_version() < 41;
}

/* Whether system puts "--" before the command. */
static inline bool libc_system_ends_options(void)
{
    return libc_minor_version() >= 38;
}

struct next {
    int (*sigaction)(int, const struct sigaction *, struct sigaction *);
    int (*pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    int (*sigsuspend)(const sigset_t *);
    int (*dlclose)(void *);
    int (*execve)(const char *, char *const[], char *const[]);
    int (*execvpe)(const char *, char *const[], char *const[]);
    int (*fexecve)(int, char *const[], char *const[]);
    void (*exit_now)(int);
    int (*clone)(int (*)(void *), void *, int, void *, pid_t *, void *, pid_t *);
    /* clone for our helper threads. It bypasses ThreadSanitizer, which would take it for a fork. */
    int (*own_clone)(int (*)(void *), void *, int, void *, pid_t *, void *, pid_t *);
    /* For the runtime's thread. They bypass sanitizers, which must not count that thread. */
    __typeof__(pthread_create) *own_pthread_create;
    __typeof__(pthread_join) *own_pthread_join;
    /* NULL unless another library wraps them too. */
    int (*others_mlockall)(int);
    int (*others_prctl)(int, ...);
    /* These may be NULL. */
    pid_t (*bare_fork)(void);
    void (*checked_longjmp)(sigjmp_buf, int);
    __typeof__(posix_spawn) *posix_spawn, *posix_spawnp;
    int (*system)(const char *);
    FILE *(*popen)(const char *, const char *);
    int (*wordexp)(const char *, wordexp_t *, int);
};

/* The argument of the rt_sigaction system call, which is not the C library's struct sigaction. */
struct kernel_sigaction {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    const void *restorer; /* where the CPU has none, a part of the mask */
    unsigned long mask[2];
};

/* One step of execvp's search: sets `path` to `file` in the first of `folders`, a list like PATH.
 * Returns the rest of the list, or NULL after the last folder. */
static inline const char *libc_search_step(struct text *path, const char *folders, const char *file)
{
    int length = 0;
    while (folders[length] && folders[length] != ':')
        length++;
    *path = text_in(path->data, path->size);
    text_add(path, "%.*s%s%s", length, folders, length ? "/" : "", file);
    return folders[length] ? folders + length + 1 : NULL;
}

/* Returns a result or a negative error number as the C library would: -1, with errno set. */
static inline int libc_result(long result)
{
    if (result >= 0)
        return (int)result;
    errno = (int)-result;
    return -1;
}

#endif
