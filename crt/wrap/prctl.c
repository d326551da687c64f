/* prctl, by which a program restricts the system calls that the runtime may make too. */
#include "crt/wrap/wrap.h"
#include "libmcount/code/patch.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"

#include <stdarg.h>
#include <sys/prctl.h>

enum { SET_DISPATCH = 59, DISPATCH_OFF = 0, SET_MDWE = 65 }; /* newer than some C libraries */

/* Sets syscall user dispatch. While it is on, the thread's clocks stop, because a sample handler's
 * sigreturn would be dispatched too. A NULL selector means the same as one that is always 1. */
static long set_dispatch(unsigned long mode, unsigned long start, unsigned long length,
                         volatile char *selector)
{
    static THREAD_LOCAL char always;
    always = 1;
    signal_mask mask = mask_block_all();
    selector = selector || mode == DISPATCH_OFF ? selector : &always;
    long result = SYS(prctl, SET_DISPATCH, mode, start, length, selector);
    if (result == 0 && !dispatch_set_selector(selector) != !selector && recorder_is_here())
        sampler_set_dispatching(selector);
    mask_restore(mask);
    return result;
}

/* The sampler is told before a seccomp filter is installed, since the filter may forbid the call
 * that would detect it. A program without privileges must set no_new_privs first. A
 * filter, and memory-deny-write-execute, may also forbid changing code. */
WRAPPER int prctl(int option, ...)
{
    unsigned long arguments[4];
    va_list rest;
    va_start(rest, option);
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = va_arg(rest, unsigned long);
    va_end(rest);
    if (option == SET_DISPATCH)
        return libc_result(
            set_dispatch(arguments[0], arguments[1], arguments[2], (volatile char *)arguments[3]));
    bool is_for_filter = option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP;
    if (is_for_filter && sampler_may_use_task_clock() && recorder_is_here())
        sampler_before_filter();
    if ((is_for_filter || option == SET_MDWE) && patch_makes_trampolines && recorder_is_here())
        patch_expect_threads();
    if (next()->others_prctl)
        return next()->others_prctl(option, arguments[0], arguments[1], arguments[2], arguments[3]);
    return libc_result(SYS(prctl, option, arguments[0], arguments[1], arguments[2], arguments[3]));
}
