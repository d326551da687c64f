/* 64-bit RISC-V's part of arch/unwinding.h. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

enum { ARCH_RA = 1, ARCH_SP = 2, ARCH_FP = 8, ARCH_REGISTERS = 32 };
enum { ARCH_CALL_PUSHES = 0, ARCH_RECORD = -16, ARCH_RECORD_KIND = RECORD_ENDS_FRAME };

#define ARCH_SYSTEM_CALL 0x73 /* ecall */

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    registers[0] = 0; /* the context has the program counter there */
    for (int i = 1; i < ARCH_REGISTERS; i++)
        registers[i] = context->uc_mcontext.__gregs[i];
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    return arch_code_address(saved);
}

#endif
