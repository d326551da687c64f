/* Where glibc and musl differ. */
#ifndef CRT_LIBC_H
#define CRT_LIBC_H

#include <features.h>

#ifdef __GLIBC__
enum { LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS = 1, LIBC_SIGNAL_ADDS_ITSELF_TO_MASK = 1 };
#else
enum { LIBC_RUNS_EXIT_HANDLERS_AFTER_DESTRUCTORS = 0, LIBC_SIGNAL_ADDS_ITSELF_TO_MASK = 0 };
#endif

#endif
