/* 64-bit RISC-V's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__riscv_atomic) || __riscv_xlen != 64
#error "this folder is for 64-bit RISC-V with atomic instructions"
#endif

#define ARCH_SYS_MMAP SYS_mmap

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long a7 __asm__("a7") = number;
    register long a0 __asm__("a0") = a;
    register long a1 __asm__("a1") = b;
    register long a2 __asm__("a2") = c;
    register long a3 __asm__("a3") = d;
    register long a4 __asm__("a4") = e;
    register long a5 __asm__("a5") = f;
    __asm__ volatile("ecall"
                     : "+r"(a0)
                     : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                     : "memory");
    return a0;
}

static inline void arch_increment(uint64_t *count)
{
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

static inline uintptr_t arch_interrupted_pc(const ucontext_t *context)
{
    return context->uc_mcontext.__gregs[0];
}

static inline uintptr_t arch_interrupted_sp(const ucontext_t *context)
{
    return context->uc_mcontext.__gregs[2];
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
    return pointer;
}

#endif
