/* 32-bit x86's part of arch/unwinding.h. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

enum { ARCH_SP = 4, ARCH_FP = 5, ARCH_RA = 8, ARCH_REGISTERS = 9 };
enum { ARCH_CALL_PUSHES = 1, ARCH_RECORD = 0, ARCH_RECORD_KIND = RECORD_ENDS_FRAME };

#define ARCH_VFORK_REGISTER 1
#define ARCH_VFORK_ARGUMENT 1

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    static const unsigned char places[ARCH_REGISTERS] = {
        REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI, REG_EIP};
    for (int i = 0; i < ARCH_REGISTERS; i++)
        registers[i] = (uintptr_t)context->uc_mcontext.gregs[places[i]];
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    return arch_code_address(saved);
}

#endif
