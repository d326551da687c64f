/* Where glibc and musl differ. */
#ifndef CRT_LIBC_H
#define CRT_LIBC_H

#include <features.h>

#ifdef __GLIBC__
#define LIBC_IS_GLIBC 1
#else
#define LIBC_IS_GLIBC 0
#endif

enum {
    LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS = LIBC_IS_GLIBC,
    LIBC_SIGNAL_ADDS_ITSELF_TO_MASK = LIBC_IS_GLIBC,
    LIBC_INNER_CLONE_SETS_ERRNO = LIBC_IS_GLIBC,
    LIBC_EXECVP_RUNS_SCRIPTS = LIBC_IS_GLIBC,
};

#endif
