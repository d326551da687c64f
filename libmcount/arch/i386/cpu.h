/* 32-bit x86's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__i386__)
#error "this folder is for 32-bit x86"
#endif

#define ARCH_CONTEXT_PC gregs[REG_EIP]
#define ARCH_CONTEXT_SP gregs[REG_ESP]
#define ARCH_BYTES_BEFORE_CONTEXT (sizeof(siginfo_t) + 4 * sizeof(void *))
#define ARCH_CONTEXT_POINTER fpregs

/* In miss.S: it needs the frame pointer's register. */
long arch_syscall(long number, long a, long b, long c, long d, long e, long f);

#endif
