/* 32-bit ARM's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__ARMEL__) || !defined(__ARM_PCS_VFP) || !(__ARM_FEATURE_LDREX & 8)
#error "this folder is for little-endian hard-float ARM, v6K or later"
#endif

#define ARCH_CONTEXT_PC arm_pc
#define ARCH_CONTEXT_SP arm_sp
#define ARCH_BYTES_BEFORE_CONTEXT sizeof(siginfo_t)
#define ARCH_MODE_BITS 1 /* Thumb */

/* In miss.S: it needs Thumb's frame pointer register. */
long arch_syscall(long number, long a, long b, long c, long d, long e, long f);

#endif
