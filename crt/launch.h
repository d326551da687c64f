/* Takes in a new thread from its start, so that it is timed even if it never reaches the hook.
 * Context: ordinary. */
#ifndef CRT_LAUNCH_H
#define CRT_LAUNCH_H

typedef void launch_function(void); /* of whatever type it really has */

struct launch {
    launch_function *function;
    void *argument;
};

/* Around the call that creates the thread. Without a launch, which is NULL, the thread must be
 * given its function directly; it is then taken in at its first profiled call. */
struct launch *launch_prepare(launch_function *function, void *argument);
void launch_conclude(struct launch *launch, int error);

/* In the new thread, before its function. It frees the launch and returns a copy. */
struct launch launch_arrive(struct launch *launch);

#endif
