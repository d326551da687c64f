/* clone. A child with memory of its own runs no fork handlers, and ends by a bare system call when
 * its function returns. */
#include "crt/fork.h"
#include "crt/profile.h"
#include "crt/wrap/wrap.h"

#include <sched.h>
#include <stdarg.h>

struct child {
    int (*function)(void *);
    void *argument;
};

static int run_child(void *argument)
{
    struct child child = *(const struct child *)argument;
    fork_follow_bare();
    int status = child.function(child.argument);
    profile_end(ENDING_ABRUPT);
    return status;
}

WRAPPER int clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
{
    va_list rest;
    va_start(rest, argument);
    pid_t *parents_word = va_arg(rest, pid_t *);
    void *thread_pointer = va_arg(rest, void *);
    pid_t *childs_word = va_arg(rest, pid_t *);
    va_end(rest);
    struct child child = {function, argument};
    bool is_like_fork = function && !(flags & (CLONE_VM | CLONE_SETTLS));
    return next()->clone(is_like_fork ? run_child : function, stack, flags,
                         is_like_fork ? &child : argument, parents_word, thread_pointer,
                         childs_word);
}
