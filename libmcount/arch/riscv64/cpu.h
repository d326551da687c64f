/* 64-bit RISC-V's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__riscv_atomic) || __riscv_xlen != 64
#error "this folder is for 64-bit RISC-V with atomic instructions"
#endif

/* qemu 7 ignores it on this CPU. */
#define ARCH_TRUSTS_HANDLER_MASK 0

#define ARCH_CONTEXT_PC __gregs[0]
#define ARCH_CONTEXT_SP __gregs[2]
#define ARCH_BYTES_BEFORE_CONTEXT sizeof(siginfo_t)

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

#endif
