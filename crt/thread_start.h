/* Takes in a new thread from its start, so that it is timed even if it never reaches the hook.
 * Context: ordinary. */
#ifndef CRT_THREAD_START_H
#define CRT_THREAD_START_H

typedef void any_function(void); /* of whatever type it really has */

struct thread_start {
    any_function *function;
    void *argument;
};

/* Around the call that creates the thread. Without a launch, which is NULL, the thread must be
 * given its function directly; it is then taken in at its first profiled call. */
struct thread_start *thread_start_prepare(any_function *function, void *argument);
void thread_start_conclude(struct thread_start *start, int error);

/* In the new thread, before its function. It frees the launch and returns a copy. */
struct thread_start thread_start_arrive(struct thread_start *start);

#endif
