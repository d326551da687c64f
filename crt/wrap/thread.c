#include "crt/thread_start.h"
#include "crt/wrap/wrap.h"

typedef void *thread_function(void *);

static void *begin_thread(void *entry)
{
    struct thread_start start = thread_start_enter(entry);
    return ((thread_function *)start.function)(start.argument);
}

WRAPPER int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           thread_function *function, void *argument)
{
    struct thread_start *start = thread_start_prepare((any_function *)function, argument);
    int error = start ? next()->pthread_create(thread, attributes, begin_thread, start)
                      : next()->pthread_create(thread, attributes, function, argument);
    thread_start_finish(start, error);
    return error;
}
