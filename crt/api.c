/* <mcount.h>: writing and pausing. */
#include "crt/libc.h"
#include "crt/start.h"
#include "libmcount/mcount.h"

EXPORT int mcount_dump(const char *path)
{
    return libc_result(start_runtime()->dump(path));
}

EXPORT int mcount_rotate(const char *path)
{
    return libc_result(start_runtime()->rotate(path));
}

EXPORT void mcount_reset(void)
{
    start_runtime()->reset();
}

EXPORT void mcount_pause(void)
{
    start_runtime()->pause();
}

EXPORT void mcount_resume(void)
{
    start_runtime()->resume();
}
