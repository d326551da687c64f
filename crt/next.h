/* The functions that our wrappers stand in front of: the C library's, or another wrapper's. */
#ifndef CRT_NEXT_H
#define CRT_NEXT_H

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>

struct next {
    int (*sigaction)(int, const struct sigaction *, struct sigaction *);
    int (*pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    int (*dlclose)(void *);
    int (*execve)(const char *, char *const[], char *const[]);
    int (*execvpe)(const char *, char *const[], char *const[]);
    int (*fexecve)(int, char *const[], char *const[]);
    void (*exit_now)(int);
    int (*clone)(int (*)(void *), void *, int, void *, pid_t *, void *, pid_t *);
    /* These may be NULL. */
    pid_t (*bare_fork)(void);
    void (*checked_longjmp)(sigjmp_buf, int);
};

/* Context: ordinary the first time, which is at the start at the latest; then anywhere. */
const struct next *next(void);

/* Looks up one more, in a dynamically linked program; NULL if only we have it. Context: ordinary.
 */
void *next_named(const char *name);

bool next_is_linked_statically(void);

/* Whether the C library comes before us in the loader's search, so that the program's calls do not
 * reach our wrappers. Context: ordinary. */
bool next_is_ahead_of_us(void);

/* Returns a result or a negative error number as the C library would: -1, with errno set. */
static inline int libc_result(long result)
{
    if (result >= 0)
        return (int)result;
    errno = (int)-result;
    return -1;
}

#endif
