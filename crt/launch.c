#include "crt/launch.h"

#include "crt/signal/held.h"
#include "crt/start.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/entry/sampler.h"
#include "libmcount/source/waits.h"

/* Threads on their way up. A free entry has no function. */
static struct launch launches[1024];

static struct launch *reserve(launch_function *function)
{
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        if (!LOAD(launches[i].function) && SWAP_IF(launches[i].function, NULL, function))
            return &launches[i];
    return NULL;
}

struct launch *launch_prepare(launch_function *function, void *argument)
{
    struct launch *launch = start_is_active() && recorder_is_here() ? reserve(function) : NULL;
    if (launch)
        launch->argument = argument;
    held_expose();
    return launch;
}

void launch_conclude(struct launch *launch, int error)
{
    held_renew();
    if (error && launch)
        STORE(launch->function, NULL);
}

struct launch launch_arrive(struct launch *launch)
{
    struct launch copy = *launch;
    STORE(launch->function, NULL);
    recorder_attach();
    sampler_begin_thread((uintptr_t)copy.function);
    waits_begin_thread((uintptr_t)copy.function);
    return copy;
}
