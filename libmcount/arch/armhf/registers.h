/* 32-bit ARM's part of arch/unwinding.h. Its compilers leave no .eh_frame and do not agree on a
 * frame record, so a walk seldom gets past the first frame. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

enum { ARCH_FP = 11, ARCH_SP = 13, ARCH_RA = 14, ARCH_REGISTERS = 16 };
enum { ARCH_CALL_PUSHES = 0, ARCH_RECORD = 0, ARCH_RECORD_KIND = RECORD_UNKNOWN };

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    __builtin_memcpy(registers, (const char *)&context->uc_mcontext + offsetof(mcontext_t, arm_r0),
                     ARCH_REGISTERS * sizeof *registers);
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    return arch_code_address(saved);
}

#endif
