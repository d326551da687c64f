/* AArch64's part of arch/unwinding.h. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

enum { ARCH_FP = 29, ARCH_RA = 30, ARCH_SP = 31, ARCH_REGISTERS = 32 };
enum { ARCH_CALL_PUSHES = 0, ARCH_RECORD = 0, ARCH_RECORD_KIND = RECORD_WITHIN_FRAME };

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    for (int i = 0; i < ARCH_SP; i++)
        registers[i] = context->uc_mcontext.regs[i];
    registers[ARCH_SP] = context->uc_mcontext.sp;
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    register uintptr_t x30 __asm__("x30") = saved;
    __asm__("hint 7" : "+r"(x30)); /* xpaclri */
    return x30;
}

#endif
