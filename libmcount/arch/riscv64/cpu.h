/* 64-bit RISC-V's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__riscv_atomic) || __riscv_xlen != 64
#error "this folder is for 64-bit RISC-V with atomic instructions"
#endif

#include <stdint.h>
#include <ucontext.h>

/* qemu 7 ignores it on this CPU. */
#define ARCH_TRUSTS_HANDLER_MASK 0

#define ARCH_CONTEXT_PC __gregs[0]
#define ARCH_CONTEXT_SP __gregs[2]
#define ARCH_BYTES_BEFORE_CONTEXT sizeof(siginfo_t)
#define ARCH_HAS_CONTEXT_MOVED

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

/* Records follow the registers, and the first one's header ends the context. That of the vector
 * state points to its data. qemu-user's frame ends before any of this. */
static inline void arch_context_moved(ucontext_t *copy, uintptr_t end, uintptr_t distance)
{
    enum { VECTOR_STATE = 0x53465457, HEADER_BYTES = 8 };
    struct __attribute__((may_alias)) record {
        uint32_t kind, size;
        uint64_t vstart, vl, vtype, vcsr, vlenb, address;
    } *record = (void *)((char *)(copy + 1) - HEADER_BYTES);
    for (; (uintptr_t)(record + 1) <= end && record->size != 0;
         record = (void *)((char *)record + record->size))
        if (record->kind == VECTOR_STATE)
            record->address += distance;
}

#endif
