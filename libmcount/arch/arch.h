/* All that the runtime's C code needs from a CPU. Each folder here provides it in six files:
 *
 *   hook.S        the hit path
 *   hooks         the names that it exports
 *   miss.S        __mcount_miss_v1 and arch_call_out; miss.c where the hook is an ordinary call
 *   cpu.h         the inline functions below, ARCH_SYS_MMAP, and an #error for any other CPU
 *   registers.h   what arch/unwinding.h asks for
 *   cflags        flags for the runtime: hardening, and keeping out of registers that are not saved
 *
 * A seventh, calls.h, is optional: what arch/rewriting.h asks for.
 *
 * Context: all of it is safe in the hook and in a signal handler. */
#ifndef LIBMCOUNT_ARCH_ARCH_H
#define LIBMCOUNT_ARCH_ARCH_H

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

/* The address that a code pointer or return address names, without any mode bits. */
static inline uintptr_t arch_code_address(uintptr_t pointer);

/* Calls a function that may use any register that the C ABI lets it, and keeps the program's
 * floating-point and vector arguments. The only way from the hook into the C library. */
void arch_call_out(void (*function)(void *), void *argument);

/* What __mcount_miss_v1 calls, and record/hook.c defines. Until the runtime has started it needs
 * neither relocations nor thread-local storage, since IFUNC resolvers run without them. */
void hook_miss(uintptr_t caller, uintptr_t callee);

/* For a caller that cannot be found. */
#define HOOK_CALLER_UNKNOWN ((uintptr_t)-2)

#include "cpu.h"

#endif
