/* pthread_create, so that a thread is timed from its start, even if it never reaches the hook. */
#include "crt/signal/held.h"
#include "crt/start.h"
#include "crt/wrap/wrap.h"
#include "libmcount/record/recorder.h"
#include "libmcount/record/sampler.h"

typedef void *thread_function(void *);

/* Threads on their way up. One that finds no room is taken in at its first profiled call. */
static struct launch {
    thread_function *function; /* NULL if the entry is free */
    void *argument;
} launches[1024];

static struct launch *reserve(thread_function *function)
{
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        if (!LOAD(launches[i].function) && SWAP_IF(launches[i].function, NULL, function))
            return &launches[i];
    return NULL;
}

static void *begin_thread(void *entry)
{
    struct launch *launch = entry;
    thread_function *function = launch->function;
    void *argument = launch->argument;
    STORE(launch->function, NULL);
    recorder_attach();
    sampler_begin_thread((uintptr_t)function);
    void *result = function(argument);
    sampler_end_thread();
    return result;
}

WRAPPER int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           thread_function *function, void *argument)
{
    struct launch *launch = start_is_active() && recorder_is_here() ? reserve(function) : NULL;
    if (launch)
        launch->argument = argument;
    held_expose();
    int error = launch ? next()->pthread_create(thread, attributes, begin_thread, launch)
                       : next()->pthread_create(thread, attributes, function, argument);
    held_renew();
    if (error && launch)
        STORE(launch->function, NULL);
    return error;
}
