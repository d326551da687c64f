#include "crt/thread_start.h"

#include "crt/signal/virtual_mask.h"
#include "crt/start.h"
#include "libmcount/entry/recorder.h"

/* Threads that have been created but have yet to run. A free entry has no function. */
static struct thread_start starts[1024];

static struct thread_start *reserve(any_function *function)
{
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (!LOAD(starts[i].function) && SWAP_IF(starts[i].function, NULL, function))
            return &starts[i];
    return NULL;
}

struct thread_start *thread_start_prepare(any_function *function, void *argument)
{
    struct thread_start *start = start_is_active() && recorder_is_here() ? reserve(function) : NULL;
    if (start)
        start->argument = argument;
    virtual_mask_expose();
    return start;
}

void thread_start_finish(struct thread_start *start, int error)
{
    virtual_mask_renew();
    if (error && start)
        STORE(start->function, NULL);
}

struct thread_start thread_start_enter(struct thread_start *start)
{
    struct thread_start copy = *start;
    STORE(start->function, NULL);
    recorder_begin_thread((uintptr_t)copy.function);
    return copy;
}
