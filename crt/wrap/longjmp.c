/* What _FORTIFY_SOURCE turns longjmp into. glibc's aborts on a jump to a lower address, unless the
 * kernel says that the thread is on its alternate stack. The kernel knows only our alternate stack,
 * so the check is skipped on the program's. */
#include "crt/signal/stack.h"
#include "crt/wrap/wrap.h"

#include <setjmp.h>

_Noreturn void __longjmp_chk(sigjmp_buf place, int value);

WRAPPER void __longjmp_chk(sigjmp_buf place, int value)
{
    if (next()->checked_longjmp && !signal_stack_is_programs((uintptr_t)__builtin_frame_address(0)))
        next()->checked_longjmp(place, value);
    siglongjmp(place, value);
}
