/* Runs the runtime's work on a stack of its own. The program's may be a small fiber or an alternate
 * signal stack, with no room for walking, sorting or writing. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_OWN_STACK_H
#define LIBMCOUNT_BASE_OWN_STACK_H

enum { OWN_STACK_BYTES = 48 << 10 };

/* Gives the calling thread its stack. A thread that has none gets memory anew for each piece of
 * work, and stays on the program's stack only if there is no memory. */
void own_stack_give(char *top);

/* Has all work done on the stack that its caller is on. Context: ordinary, at the start. */
void own_stack_disable(void);

/* The caller has all signals blocked. Calls may nest. */
void own_stack_call(void (*work)(void *), void *argument);

/* The same for any caller: it blocks all signals meanwhile. */
void own_stack_run(void (*work)(void *), void *argument);

/* The same on new memory, for a caller that may be a child which shares this thread's variables. */
void own_stack_borrow(void (*work)(void *), void *argument);

#endif
