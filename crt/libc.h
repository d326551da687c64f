/* Where glibc and musl differ. */
#ifndef CRT_LIBC_H
#define CRT_LIBC_H

#include <features.h>

#ifdef __GLIBC__
#define LIBC_IS_GLIBC 1
#else
#define LIBC_IS_GLIBC 0
#endif

/* A weak reference to the other name would not do: libpthread.a declares it, which makes the
 * reference strong, and does not define it. */
#if defined __GLIBC__ && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#define LIBC_INNER_PTHREAD_CREATE __pthread_create_2_1
#else
#define LIBC_INNER_PTHREAD_CREATE __pthread_create
#endif

enum {
    LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS = LIBC_IS_GLIBC,
    LIBC_SIGNAL_ADDS_ITSELF_TO_MASK = LIBC_IS_GLIBC,
    LIBC_INNER_CLONE_SETS_ERRNO = LIBC_IS_GLIBC,
    LIBC_EXECVP_RUNS_SCRIPTS = LIBC_IS_GLIBC,
};

#endif
