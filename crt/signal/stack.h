/* Each thread's alternate signal stack: it lets the profile be written after a stack overflow, and
 * keeps samples off small stacks. A stack of the program's own takes its place. */
#ifndef CRT_SIGNAL_STACK_H
#define CRT_SIGNAL_STACK_H

#include "libmcount/thread/thread.h"

/* Unless the calling thread has one. Context: hook. */
void signal_stack_install(struct thread *thread);

/* sigaltstack, as the program sees it; failure is a negative error number. Context: anywhere. */
int signal_stack_change(const stack_t *stack, stack_t *old);

#endif
