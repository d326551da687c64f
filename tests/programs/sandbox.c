/* Programs that forbid themselves system calls. */
#include "scenario.h"

#include "grid.h"

#include <stddef.h>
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

static UNPROFILED void install(const struct rule *rules, unsigned short length)
{
    struct {
        unsigned short length;
        const struct rule *rules;
    } filter = {length, rules};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, MODE_FILTER, &filter) == 0);
}

static UNPROFILED void allow_only(const unsigned *calls, size_t count, unsigned otherwise)
{
    struct rule rules[128] = {{LOAD_WORD, 0, 0, 0}};
    unsigned short length = 1;
    for (size_t i = 0; i < count; i++) {
        rules[length++] = (struct rule){JUMP_IF_EQUAL, 0, 1, calls[i]};
        rules[length++] = (struct rule){RETURN, 0, 0, ALLOW};
    }
    rules[length++] = (struct rule){RETURN, 0, 0, otherwise};
    install(rules, length);
}

#define ALLOW_ONLY(otherwise, ...)              \
    allow_only((const unsigned[]){__VA_ARGS__}, \
               sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned), otherwise)

static UNPROFILED void spin(void)
{
    for (volatile long i = 0; i < 50000000; i = i + 1)
        ;
}

SCENARIO(refuse_nearly_all)
{
    ALLOW_ONLY(REFUSE, SYS_write, SYS_exit_group, SYS_rt_sigreturn);
    call_leaf(10);
    spin();
    if (arguments[0])
        *(volatile int *)(long)arguments[1] = 0;
}

#ifdef __LP64__
/* A program that reads only the clocks of the vDSO has no reason to allow this call. */
SCENARIO(refuse_the_clock)
{
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 0, 1, SYS_clock_gettime},
                           {RETURN, 0, 0, REFUSE},
                           {RETURN, 0, 0, ALLOW}};
    BURN(0.3);
    install(rules, sizeof rules / sizeof *rules);
}
#endif

SCENARIO(kill_for_opening)
{
    struct rule rules[] = {{LOAD_WORD, 0, 0, 0},
                           {JUMP_IF_EQUAL, 0, 1, SYS_openat},
                           {RETURN, 0, 0, KILL},
                           {RETURN, 0, 0, ALLOW}};
    install(rules, sizeof rules / sizeof *rules);
    BURN(0.5);
    syscall(SYS_exit_group, 0);
}

#ifdef LINKED
int library_work(long calls, void (*callback)(void));

/* Thousands of new arcs, and the first calls into a library and out of it. */
static UNPROFILED void work(void)
{
    call_grid(0, 16);
    library_work(10, leaf);
    spin();
}

SCENARIO(kill_for_any_call)
{
    ALLOW_ONLY(KILL, SYS_exit_group);
    work();
    syscall(SYS_exit_group, 0);
}

/* LISTED has the calls that the manual names. */
SCENARIO(kill_for_unlisted_calls)
{
    ALLOW_ONLY(KILL, SYS_exit_group, LISTED);
    work();
}
#endif
