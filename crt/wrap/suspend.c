/* sigsuspend. If a sample is due just as a signal ends the wait, the kernel delivers the sample and
 * restores the usual mask, which leaves that signal pending. The wait is then repeated. */
#include "crt/signal/delivery.h"
#include "crt/signal/virtual_mask.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/mask.h"

WRAPPER int sigsuspend(const sigset_t *mask)
{
    unsigned before = delivery_handlers_called();
    struct virtual_mask virtual_mask = virtual_mask_begin_wait();
    int result = 0;
    do
        result = next()->sigsuspend(mask);
    while (errno == EINTR && delivery_handlers_called() == before &&
           (mask_pending() & ~mask_from_set(mask)));
    virtual_mask_end_wait(virtual_mask);
    return result;
}
