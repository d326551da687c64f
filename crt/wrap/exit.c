/* The exits that run no handlers. */
#include "crt/profile.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/sys.h"

#include <stdlib.h>
#include <unistd.h>

static _Noreturn void exit_now(int status)
{
    profile_end(ENDING_ABRUPT);
    next()->exit_now(status);
    for (;;)
        SYS(exit_group, status);
}

WRAPPER void _exit(int status) __attribute__((alias("exit_now")));
WRAPPER void _Exit(int status) __attribute__((alias("exit_now")));

/* _Exit stands for all wrappers: every program links it in, and hardly any defines it. */
bool wrap_is_displaced(void)
{
    void (*volatile linked)(int) = _Exit;
    return linked != exit_now;
}
