/* A thread's stack as a profile shows it: native frames, with the program's labels
 * between them and without the runtime's own. The thread must have its stack context.
 * Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_STACK_BACKTRACE_H
#define LIBMCOUNT_STACK_BACKTRACE_H

#include "libmcount/stack/context.h"

/* Puts a stack in a table. It runs on the runtime's own stack. */
typedef void backtrace_user(const struct stack *stack, void *argument);

void backtrace_of_signal(const ucontext_t *interrupted, backtrace_user *use, void *argument);

/* The stack of the program's call into the runtime. `entry` is 0, or an address in a library of
 * wrappers: then the stack ends at the outermost call into that. */
void backtrace_of_call(uintptr_t entry, backtrace_user *use, void *argument);

/* The stack of another thread, which waits at `place`. The walk is made in `room`. The stack
 * has no thread's number, and is true only if the thread did not run meanwhile.
 * Context: the runtime's own thread. */
void backtrace_of_other(struct stack_context *room, const struct stack_context *other,
                        const struct task_place *place, backtrace_user *use, void *argument);

/* A stack that has the thread's number, and no frames. With no user, it only brings the
 * thread's name up to date. */
void backtrace_empty(backtrace_user *use, void *argument);

#endif
