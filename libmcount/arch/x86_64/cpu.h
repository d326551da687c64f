/* x86-64's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__x86_64__) || !defined(__LP64__)
#error "this folder is for x86-64"
#endif

#define ARCH_SYS_MMAP SYS_mmap

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline void arch_increment(uint64_t *count)
{
    __asm__ volatile("incq %0" : "+m"(*count) : : "cc");
}

static inline uintptr_t arch_interrupted_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uintptr_t arch_interrupted_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

static inline uintptr_t arch_signal_frame(const ucontext_t *context)
{
    return (uintptr_t)context - sizeof(void *);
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
