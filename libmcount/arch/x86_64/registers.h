/* x86-64's part of arch/unwinding.h. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

enum { ARCH_FP = 6, ARCH_SP = 7, ARCH_RA = 16, ARCH_REGISTERS = 17 };
enum { ARCH_CALL_PUSHES = 1, ARCH_RECORD = 0, ARCH_RECORD_KIND = RECORD_ENDS_FRAME };

#define ARCH_VFORK_REGISTER 5
#define ARCH_VFORK_ARGUMENT 0

/* add $8, %rsp; ret */
#define ARCH_BARE_EPILOGUE 0x48, 0x83, 0xc4, 0x08, 0xc3

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    static const unsigned char places[ARCH_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (int i = 0; i < ARCH_REGISTERS; i++)
        registers[i] = (uintptr_t)context->uc_mcontext.gregs[places[i]];
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    return arch_code_address(saved);
}

#endif
