/* All that the runtime's C code needs from a CPU. Each folder here provides it in these files:
 *
 *   hook.S        the hit path
 *   hooks         the names that it exports
 *   miss.S        the way from the hit path to hook_miss, and arch_call_out
 *   stack.S       arch_call_on_stack and arch_signal_entry
 *   cpu.h         the inline functions below, ARCH_SYS_MMAP, and an #error for any other CPU
 *   registers.h   what arch/unwinding.h asks for
 *   cflags        flags for the runtime: hardening, and keeping out of registers that are not saved
 *
 * calls.h is optional: what arch/rewriting.h asks for. Any other .c or .S file is built too.
 *
 * Context: all of it is safe in the hook and in a signal handler. */
#ifndef LIBMCOUNT_ARCH_ARCH_H
#define LIBMCOUNT_ARCH_ARCH_H

#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>

/* Returns the kernel's answer: a negative error number on failure. errno is not touched. */
static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f);

/* Adds one to a count that only this thread writes. Neither a signal handler that does the same
 * nor another thread's atomic load may see it half done. */
static inline void arch_increment(uint64_t *count);

/* The address of the instruction that a signal interrupted. */
static inline uintptr_t arch_interrupted_pc(const ucontext_t *context);

static inline uintptr_t arch_interrupted_sp(const ucontext_t *context);

/* Where the kernel's frame around `context` begins: the stack pointer that a handler starts with.
 */
static inline uintptr_t arch_signal_frame(const ucontext_t *context);

/* Corrects the pointers into the frame, in a copy of it that lies `distance` bytes further on. */
static inline void arch_context_moved(ucontext_t *copy, uintptr_t distance);

/* The address that a code pointer or return address names, without any mode bits. */
static inline uintptr_t arch_code_address(uintptr_t pointer);

/* Calls a function that may use any register that the C ABI lets it, and keeps the program's
 * floating-point and vector arguments. The only way from the hook into the C library. */
void arch_call_out(void (*function)(void *), void *argument);

/* Calls a function on the stack that ends at `top`, which is aligned to 16 bytes. */
void arch_call_on_stack(void (*function)(void *), void *argument, void *top);

/* The handler that the kernel is given. It calls signal_move_frame with its own stack pointer, adds
 * the result to that and to its two pointers, and jumps to signal_handle. crt/signal/ defines both.
 */
void arch_signal_entry(int number, siginfo_t *info, void *context);
uintptr_t signal_move_frame(int number, const siginfo_t *info, ucontext_t *context, uintptr_t sp);
void signal_handle(int number, siginfo_t *info, void *context);

/* What miss.S calls, and record/hook.c defines. Until the runtime has started it needs
 * neither relocations nor thread-local storage, since IFUNC resolvers run without them. */
void hook_miss(uintptr_t caller, uintptr_t callee);

/* For a caller that cannot be found. */
#define HOOK_CALLER_UNKNOWN ((uintptr_t)-2)

#include "cpu.h"

#endif
