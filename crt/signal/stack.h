/* Each thread's alternate signal stack. The kernel always has ours: it lets the profile be written
 * after a stack overflow, and keeps our signals off the program's stacks, which may be small or
 * long freed. The program only believes that it has set its own, or has none. When the kernel puts
 * the frame for a handler of the program's on our stack, we move it to where it would be without
 * us. Context: anywhere. */
#ifndef CRT_SIGNAL_STACK_H
#define CRT_SIGNAL_STACK_H

#include "libmcount/thread/thread.h"

/* Gives the calling thread our stack, unless it has one that we were not told of. */
void signal_stack_install(struct thread *thread);

/* sigaltstack, as the program sees it; failure is a negative error number. */
int signal_stack_change(const stack_t *stack, stack_t *old);

/* Whether an address lies in the stack that the calling thread believes it has set. */
bool signal_stack_is_programs(uintptr_t address);

/* The program has learnt of our stack from the kernel, and uses it as if it were its own. */
void signal_stack_lend(void);

/* Turns off the moving of frames. Context: ordinary, at the start. */
void signal_stack_keep_frames(void);

/* Copies a signal's frame from our stack, and returns how far it has moved; or 0, if it stays. `sp`
 * is the stack pointer that our handler started with. */
uintptr_t signal_stack_move_frame(int number, ucontext_t *context, uintptr_t sp);

/* Whether a frame had to stay because the thread's stack has overflowed. Unprofiled, the kernel
 * would end the process. */
bool signal_stack_has_overflowed(void);

/* Whether a signal has interrupted code on our stack that is no handler of the program's. */
bool signal_stack_was_in_use(const ucontext_t *context);

/* Around a handler of the program's, which may read and change the stack in its context. The second
 * is called if the first returns true, perhaps in another thread. */
bool signal_stack_enter_handler(ucontext_t *context);
void signal_stack_leave_handler(ucontext_t *context);

#endif
