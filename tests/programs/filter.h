/* Seccomp filters. */
#ifndef TESTS_PROGRAMS_FILTER_H
#define TESTS_PROGRAMS_FILTER_H

#include "support.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* As <linux/filter.h> and <linux/seccomp.h> have them; musl-gcc has no kernel headers. */
struct rule {
    unsigned short code;
    unsigned char if_true, if_false;
    unsigned value;
};

enum { LOAD_WORD = 0x20, JUMP_IF_EQUAL = 0x15, RETURN = 0x06, MODE_FILTER = 2 };

#define ALLOW 0x7fff0000U
#define REFUSE (0x00050000U | EPERM)
#define KILL 0x80000000U

static inline UNPROFILED void install(const struct rule *rules, unsigned short length)
{
    struct {
        unsigned short length;
        const struct rule *rules;
    } filter = {length, rules};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, MODE_FILTER, &filter) == 0);
}

#endif
