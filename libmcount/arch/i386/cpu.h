/* 32-bit x86's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__i386__)
#error "this folder is for 32-bit x86"
#endif

#define ARCH_SYS_MMAP SYS_mmap2

/* In miss.S: it needs the frame pointer's register. */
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
    return (uintptr_t)context->uc_mcontext.gregs[REG_EIP];
}

static inline uintptr_t arch_interrupted_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_ESP];
}

static inline uintptr_t arch_signal_frame(const ucontext_t *context)
{
    return (uintptr_t)context - sizeof(siginfo_t) - 4 * sizeof(void *);
}

static inline void arch_context_moved(ucontext_t *copy, uintptr_t distance)
{
    if (copy->uc_mcontext.fpregs)
        copy->uc_mcontext.fpregs = (fpregset_t)((uintptr_t)copy->uc_mcontext.fpregs + distance);
}

static inline uintptr_t arch_code_address(uintptr_t pointer)
{
    return pointer;
}

#endif
