/* All that the runtime's C code needs from a CPU. Each folder here provides it in these files:
 *
 *   hook.S        the hit path
 *   hooks         the names that it exports
 *   miss.S        the way from the hit path to hook_miss, and arch_call_out
 *   stack.S       arch_call_on_stack and arch_signal_entry
 *   cpu.h         arch_syscall, the ARCH_ macros that are used below, and an #error for other CPUs
 *   registers.h   what arch/unwinding.h asks for
 *   cflags        flags for the runtime: hardening, and keeping out of registers that are not saved
 *
 * It may also provide what arch/decoding.h and arch/patching.h ask for. Any other .c or .S file in
 * the folder is built too.
 *
 * Context: all of it is safe in the hook and in a signal handler. */
#ifndef LIBMCOUNT_ARCH_ARCH_H
#define LIBMCOUNT_ARCH_ARCH_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "cpu.h"
#include "libmcount/arch/dispatch.h"

/* SYS(write, fd, data, size) returns the kernel's answer: a negative error number on failure. errno
 * is not touched. */
#define SYS(name, ...) SYS_NUMBERED(SYS_##name, ##__VA_ARGS__)
#define SYS_NUMBERED(...) SYS_PADDED_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_PADDED_(number, a, b, c, d, e, f, ...) \
    dispatch_bypass(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Adds one to a count that only this thread writes. Neither a signal handler that does the same
 * nor another thread's atomic load may see it half done. */
#ifndef ARCH_INCREMENT
#define ARCH_INCREMENT(count) __atomic_fetch_add((count), 1, __ATOMIC_RELAXED)
#endif

/* Whether a signal handler is sure to run with the mask that its action has. */
#ifndef ARCH_TRUSTS_HANDLER_MASK
#define ARCH_TRUSTS_HANDLER_MASK 1
#endif

#ifndef ARCH_MODE_BITS
#define ARCH_MODE_BITS 0
#endif

/* The address that a code pointer or return address names. */
static inline uintptr_t arch_code_address(uintptr_t pointer)
{
    return pointer & ~(uintptr_t)ARCH_MODE_BITS;
}

/* The address of the instruction that a signal interrupted, and its stack pointer. */
#define arch_interrupted_pc(context) ((uintptr_t)(context)->uc_mcontext.ARCH_CONTEXT_PC)
#define arch_interrupted_sp(context) ((uintptr_t)(context)->uc_mcontext.ARCH_CONTEXT_SP)

/* The start of the kernel's frame around `context`: a handler's first stack pointer. */
#define arch_signal_frame(context) ((uintptr_t)(context)-ARCH_BYTES_BEFORE_CONTEXT)

/* Corrects the pointers into the frame, in a copy of it that lies `distance` bytes further on
 * and stops at `end`. */
#ifndef ARCH_HAS_CONTEXT_MOVED
static inline void arch_context_moved(ucontext_t *copy, uintptr_t end, uintptr_t distance)
{
#ifdef ARCH_CONTEXT_POINTER
    __auto_type pointer = &copy->uc_mcontext.ARCH_CONTEXT_POINTER;
    *pointer = *pointer ? (void *)((uintptr_t)*pointer + distance) : NULL;
#endif
    (void)copy;
    (void)end;
    (void)distance;
}
#endif

/* Calls a function that may use any register that the C ABI lets it, and keeps the program's
 * floating-point and vector arguments. The only way from the hook into the C library. */
void arch_call_out(void (*function)(void *), void *argument);

/* Calls a function on the stack that ends at `top`, which is aligned to 16 bytes. */
void arch_call_on_stack(void (*function)(void *), void *argument, void *top);

/* The handler that the kernel is given. It calls signal_move_frame with its stack pointer, adds the
 * result to that and to its two pointers, and jumps to signal_handle. Both are in crt/signal/. */
void arch_signal_entry(int number, siginfo_t *info, void *context);
uintptr_t signal_move_frame(int number, const siginfo_t *info, ucontext_t *context, uintptr_t sp);
void signal_handle(int number, siginfo_t *info, void *context);

/* What miss.S calls, and entry/hook.c defines. Until the runtime has started it needs
 * neither relocations nor thread-local storage, since IFUNC resolvers run without them. */
void hook_miss(uintptr_t caller, uintptr_t callee);

/* For a caller that cannot be found. */
#define HOOK_CALLER_UNKNOWN ((uintptr_t)-2)

#endif
