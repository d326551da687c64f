/* thrd_create does not go through pthread_create's public name. A static link needs the C library's
 * own, so libmcount.a leaves this file out. */
#include "crt/thread_start.h"
#include "crt/wrap/wrap.h"

#include <threads.h>

static int begin_thread(void *entry)
{
    struct thread_start start = thread_start_enter(entry);
    return ((thrd_start_t)start.function)(start.argument);
}

WRAPPER int thrd_create(thrd_t *thread, thrd_start_t function, void *argument)
{
    static int (*next_create)(thrd_t *, thrd_start_t, void *);
    if (!LOAD(next_create))
        STORE(next_create, next_named("thrd_create"));
    struct thread_start *start = thread_start_prepare((any_function *)function, argument);
    int result =
        start ? next_create(thread, begin_thread, start) : next_create(thread, function, argument);
    thread_start_finish(start, result != thrd_success);
    return result;
}
