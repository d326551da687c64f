/* dlclose. dlopen is not wrapped, because its search path depends on which file calls it. */
#include "crt/missed.h"
#include "crt/profile.h"
#include "crt/wrap/wrap.h"
#include "libmcount/entry/libraries.h"
#include "libmcount/entry/recorder.h"

#include <dlfcn.h>

WRAPPER int dlclose(void *handle)
{
    if (!recorder_is_here())
        return next()->dlclose(handle);
    profile_before_dlclose(handle);
    libraries_before_dlclose();
    missed_before_dlclose(handle);
    int result = next()->dlclose(handle);
    libraries_after_dlclose();
    return result;
}
