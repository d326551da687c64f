/* Asks the kernel directly, so that the runtime's wrappers do not see it. */
#ifndef TESTS_PROGRAMS_KERNEL_H
#define TESTS_PROGRAMS_KERNEL_H

#include "support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Unlike sigprocmask, this keeps samples away too. Returns the mask as it was. */
static inline UNPROFILED uint64_t set_real_mask(uint64_t mask)
{
    uint64_t before = 0;
    CHECK(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &before, sizeof mask) == 0);
    return before;
}

/* The number that follows `key` in a file of /proc. It allocates nothing. */
static inline UNPROFILED long proc_number(const char *path, const char *key)
{
    char text[8192] = "";
    int file = open(path, O_RDONLY);
    CHECK(read(file, text, sizeof text - 1) > 0 && close(file) == 0 && strstr(text, key));
    return strtol(strstr(text, key) + strlen(key), NULL, 10);
}

#endif
