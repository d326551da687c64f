/* pthread_create. */
#include "crt/launch.h"
#include "crt/wrap/wrap.h"

typedef void *thread_function(void *);

static void *begin_thread(void *entry)
{
    struct launch launch = launch_arrive(entry);
    return ((thread_function *)launch.function)(launch.argument);
}

WRAPPER int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           thread_function *function, void *argument)
{
    struct launch *launch = launch_prepare((launch_function *)function, argument);
    int error = launch ? next()->pthread_create(thread, attributes, begin_thread, launch)
                       : next()->pthread_create(thread, attributes, function, argument);
    launch_conclude(launch, error);
    return error;
}
