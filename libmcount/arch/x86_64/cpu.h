/* x86-64's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__x86_64__) || !defined(__LP64__)
#error "this folder is for x86-64"
#endif

#define ARCH_CONTEXT_PC gregs[REG_RIP]
#define ARCH_CONTEXT_SP gregs[REG_RSP]
#define ARCH_BYTES_BEFORE_CONTEXT sizeof(void *)
#define ARCH_INCREMENT(count) __asm__ volatile("incq %0" : "+m"(*(count)) : : "cc")
#define ARCH_CONTEXT_POINTER fpregs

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

#endif
