/* Programs that forbid themselves system calls. */
#include "scenario.h"

#include "filter.h"
#include "grid.h"

#include <stddef.h>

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
