/* Attaches a new thread as it starts, so that it is timed even if it never reaches the hook.
 * Context: ordinary. */
#ifndef CRT_THREAD_START_H
#define CRT_THREAD_START_H

typedef void any_function(void); /* of whatever type it really has */

struct thread_start {
    any_function *function;
    void *argument;
};

/* Call these around the creation of the thread. If the first returns NULL, the thread must be given
 * its function directly, and is attached at its first profiled call. */
struct thread_start *thread_start_prepare(any_function *function, void *argument);
void thread_start_finish(struct thread_start *start, int error);

/* In the new thread, before its function. It frees `start` and returns a copy. */
struct thread_start thread_start_enter(struct thread_start *start);

#endif
