/* Calls in forked children, on a CPU that has the system call fork. */
#ifndef TESTS_PROGRAMS_TWO_CHILDREN_H
#define TESTS_PROGRAMS_TWO_CHILDREN_H

#include "scenario.h"

#include <sys/syscall.h>

/* The second child is made by a bare system call, so it runs no fork handlers. */
static inline UNPROFILED void call_in_two_children(long (*call)(long times), long times)
{
    for (int is_bare = 0; is_bare < 2; is_bare++) {
        pid_t child = is_bare ? (pid_t)syscall(SYS_fork) : fork();
        if (child == 0) {
            call(times);
            _exit(0);
        }
        CHECK(wait_for(child) == 0);
    }
}

#endif
