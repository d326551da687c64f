/* Wrappers that libmcount.a leaves out. A static C library either needs its own versions of these
 * functions, or has versions that call our other wrappers anyway. */
#include "crt/fork.h"
#include "crt/profile.h"
#include "crt/wrap/wrap.h"

#include <unistd.h>

int __sigaction(int number, const struct sigaction *action, struct sigaction *old);
pid_t _Fork(void);

WRAPPER int __sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    return wrap_sigaction(number, action, old);
}

/* fork with no fork handlers, ours among them. Older C libraries do not have it. */
WRAPPER pid_t _Fork(void)
{
    if (!next()->bare_fork)
        return fork();
    pid_t child = next()->bare_fork();
    if (child == 0)
        fork_follow_bare();
    return child;
}

/* daemon ends the parent by an internal call of _exit, which our wrapper does not see. */
WRAPPER int daemon(int keeps_folder, int keeps_descriptors)
{
    int (*next_daemon)(int, int) = next_named("daemon");
    profile_before_unseen_end();
    return next_daemon(keeps_folder, keeps_descriptors);
}
