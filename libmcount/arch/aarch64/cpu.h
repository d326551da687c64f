/* AArch64's part of arch/arch.h. */
#ifndef LIBMCOUNT_ARCH_CPU_H
#define LIBMCOUNT_ARCH_CPU_H

#if !defined(__AARCH64EL__) || !defined(__LP64__)
#error "this folder is for little-endian AArch64"
#endif

#define ARCH_CODE_STEP 4

#include <stdint.h>
#include <ucontext.h>

#define ARCH_CONTEXT_PC pc
#define ARCH_CONTEXT_SP sp
#define ARCH_BYTES_BEFORE_CONTEXT sizeof(siginfo_t)
#define ARCH_HAS_CONTEXT_MOVED

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

static inline void arch_context_moved(ucontext_t *copy, uintptr_t end, uintptr_t distance)
{
    /* Records follow the registers. One kind points to further records, such as those of SVE. */
    enum { EXTRA_RECORDS = 0x45585401 };
    struct __attribute__((may_alias)) record {
        uint32_t kind, size;
        uint64_t address;
    } *record = (void *)copy->uc_mcontext.__reserved;
    for (; (uintptr_t)(record + 1) <= end && record->size != 0;
         record = (void *)((char *)record + record->size))
        if (record->kind == EXTRA_RECORDS)
            record->address += distance;
}

#endif
