#include "crt/mlock.h"
#include "crt/wrap/wrap.h"

#include <sys/mman.h>

WRAPPER int mlockall(int flags)
{
    if (next()->others_mlockall)
        return next()->others_mlockall(flags);
    return libc_result(mlock_program(flags));
}
