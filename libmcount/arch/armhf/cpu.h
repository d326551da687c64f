/* 32-bit ARM's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__ARMEL__) || !defined(__ARM_PCS_VFP) || !(__ARM_FEATURE_LDREX & 8)
#error "this folder is for little-endian hard-float ARM, v6K or later"
#endif

#define ARCH_SYS_MMAP SYS_mmap2

/* In miss.S: it needs Thumb's frame pointer register. */
long cpu_syscall(long number, long a, long b, long c, long d, long e, long f);

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    return cpu_syscall(number, a, b, c, d, e, f);
}

static inline void arch_increment(uint64_t *count)
{
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

static inline uintptr_t arch_interrupted_pc(const ucontext_t *context)
{
    return context->uc_mcontext.arm_pc;
}

static inline uintptr_t arch_interrupted_sp(const ucontext_t *context)
{
    return context->uc_mcontext.arm_sp;
}

static inline uintptr_t arch_signal_frame(const ucontext_t *context)
{
    return (uintptr_t)context - sizeof(siginfo_t);
}

static inline void arch_context_moved(ucontext_t *copy, uintptr_t distance)
{
    (void)copy;
    (void)distance;
}

static inline uintptr_t arch_code_address(uintptr_t pointer)
{
    return pointer & ~(uintptr_t)1;
}

#endif
