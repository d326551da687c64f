/* daemon ends the parent with a call of _exit that never leaves the shared C library. In a static
 * link that call is ours, so libmcount.a does without this file. */
#include "crt/profile.h"
#include "crt/wrap/wrap.h"

#include <unistd.h>

WRAPPER int daemon(int keeps_folder, int keeps_descriptors)
{
    int (*next_daemon)(int, int) = next_named("daemon");
    profile_checkpoint(false);
    return next_daemon(keeps_folder, keeps_descriptors);
}
