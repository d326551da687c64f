/* thrd_create does not go through pthread_create's public name. A static link needs the C library's
 * own, so libmcount.a does without this file. */
#include "crt/launch.h"
#include "crt/wrap/wrap.h"

#include <threads.h>

static int begin_thread(void *entry)
{
    struct launch launch = launch_arrive(entry);
    return ((thrd_start_t)launch.function)(launch.argument);
}

WRAPPER int thrd_create(thrd_t *thread, thrd_start_t function, void *argument)
{
    static int (*next_create)(thrd_t *, thrd_start_t, void *);
    if (!LOAD(next_create))
        STORE(next_create, next_named("thrd_create"));
    struct launch *launch = launch_prepare((launch_function *)function, argument);
    int result = launch ? next_create(thread, begin_thread, launch)
                        : next_create(thread, function, argument);
    launch_conclude(launch, result != thrd_success);
    return result;
}
