/* Each thread's alternate signal stack. The kernel always has ours: it lets the profile be written
 * after a stack overflow, and keeps our signals off the program's stacks, which may be small or
 * long freed. The program only believes that it has set its own. When one of its handlers asks for
 * that stack, we move the kernel's frame there, and the handler runs where it would without us.
 * Context: anywhere. */
#ifndef CRT_SIGNAL_STACK_H
#define CRT_SIGNAL_STACK_H

#include "libmcount/thread/thread.h"

/* Gives the calling thread our stack, unless it has one that we were not told of. */
void signal_stack_install(struct thread *thread);

/* sigaltstack, as the program sees it; failure is a negative error number. */
int signal_stack_change(const stack_t *stack, stack_t *old);

/* Whether an address lies in the stack that the calling thread believes it has set. */
bool signal_stack_is_programs(uintptr_t address);

/* Copies a signal's frame from our stack to the program's, and returns how far it has moved; or 0,
 * if it stays. `sp` is the stack pointer that our handler started with. */
uintptr_t signal_stack_move_frame(ucontext_t *context, uintptr_t sp);

#endif
