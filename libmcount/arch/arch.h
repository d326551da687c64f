/* All that the runtime's C code needs from a CPU. Each folder here provides it in five files:
 *
 *   hook.S   the hit path
 *   hooks    the names that it exports
 *   miss.S   __mcount_miss_v1, which calls hook_miss; and arch_call_out
 *   cpu.h    the inline functions below, and ARCH_SYS_MMAP
 *   cflags   compiler flags that keep the runtime out of the registers that miss.S does not save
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

#include "cpu.h"

#endif
