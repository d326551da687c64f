/* prctl. A seccomp filter may forbid the very call that would tell us of it, so we hear of it
 * first. A program without privileges must give up gaining them before it can install one. */
#include "crt/wrap/wrap.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

#include <stdarg.h>
#include <sys/prctl.h>

WRAPPER int prctl(int option, ...)
{
    unsigned long arguments[4];
    va_list rest;
    va_start(rest, option);
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = va_arg(rest, unsigned long);
    va_end(rest);
    if ((option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP) &&
        sampler_may_use_task_clock() && recorder_is_here())
        sampler_before_filter();
    return libc_result(SYS(prctl, option, arguments[0], arguments[1], arguments[2], arguments[3]));
}
