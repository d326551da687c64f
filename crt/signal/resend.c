#include "crt/signal/resend.h"

#include "crt/signal/disposition.h"
#include "libmcount/base/sys.h"

/* The kernel accepts an arbitrary siginfo only if the target is the caller's own thread id. */
bool resend(int number, siginfo_t *info, bool to_thread)
{
    /* Standard signals do not queue: this one would be merged into a pending sample, and be
     * lost. */
    if (to_thread && disposition_is_for_sampling(number) && number < SIGRTMIN)
        mask_take(mask_of(number), NULL);
    long result = to_thread ? SYS(rt_tgsigqueueinfo, sys_pid(), sys_tid(), number, info)
                            : SYS(rt_sigqueueinfo, sys_tid(), number, info);
    /* A sandbox may make getpid fail, and kill(-1) would signal every process. */
    return result == 0 || (sys_pid() > 0 && SYS(kill, sys_pid(), number) == 0);
}

/* Real-time signals queue, and the kernel adds only at the end. So we add a marker and then the
 * signal, and move all that comes before the marker to the end. */
void resend_first(int number, siginfo_t *info)
{
    static char marker;
    siginfo_t first = {.si_signo = number, .si_code = SI_QUEUE};
    first.si_value.sival_ptr = &marker;
    bool has_marker = number >= SIGNAL_FIRST_REAL_TIME && (mask_pending() & mask_of(number)) &&
                      SYS(rt_tgsigqueueinfo, sys_pid(), sys_tid(), number, &first) == 0;
    resend(number, info, true);
    while (has_marker && mask_take(mask_of(number), &first) && first.si_value.sival_ptr != &marker)
        resend(number, &first, true);
}
