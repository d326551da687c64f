/* AArch64's part of arch/unwinding.h. */
#ifndef LIBMCOUNT_ARCH_REGISTERS_H
#define LIBMCOUNT_ARCH_REGISTERS_H

#include <signal.h>
#include <sys/auxv.h>

/* VG: the length of a scalable vector, in units of 8 bytes. */
#define ARCH_VECTOR_LENGTH 46

#define ARCH_SIGNAL_RETURN 0xd2801168, 0xd4000001 /* mov x8, SYS_rt_sigreturn; svc 0 */
#define ARCH_SIGNAL_REGISTERS (sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs))

enum { ARCH_FP = 29, ARCH_RA, ARCH_SP, ARCH_PC, ARCH_REGISTERS = ARCH_VECTOR_LENGTH + 1 };
enum { ARCH_CALL_PUSHES = 0, ARCH_RECORD = 0, ARCH_RECORD_KIND = RECORD_WITHIN_FRAME };

static inline uintptr_t arch_vector_length(void)
{
    enum { HAS_SVE = 1 << 22 };
    if (!(getauxval(AT_HWCAP) & HAS_SVE))
        return 0;
    register uintptr_t x0 __asm__("x0");
    __asm__ volatile(".inst 0x04e0e3e0" : "=r"(x0)); /* cntd x0 */
    return x0;
}

/* Code in streaming mode has another length than its signal handler. The kernel saves it in one of
 * the records that follow the general registers. */
static inline uintptr_t arch_interrupted_vector_length(const ucontext_t *context)
{
    enum { SVE_RECORD = 0x53564501, LINK_RECORD = 0x45585401 };
    struct __attribute__((may_alias)) record {
        uint32_t kind, size;
        union {
            uint16_t vector_bytes;
            const struct record *more;
        };
    };
    const struct record *record = (const void *)context->uc_mcontext.__reserved;
    while (record->size > 0 && record->kind != SVE_RECORD)
        record = record->kind == LINK_RECORD ? record->more
                                             : (const void *)((const char *)record + record->size);
    return record->size > 0 ? record->vector_bytes / 8U : 0;
}

static inline void arch_read_registers(const ucontext_t *context, uintptr_t *registers)
{
    for (int i = 0; i < ARCH_SP; i++)
        registers[i] = context->uc_mcontext.regs[i];
    registers[ARCH_SP] = context->uc_mcontext.sp;
    registers[ARCH_VECTOR_LENGTH] = arch_interrupted_vector_length(context);
}

static inline uintptr_t arch_return_address(uintptr_t saved)
{
    register uintptr_t x30 __asm__("x30") = saved;
    __asm__("hint 7" : "+r"(x30)); /* xpaclri */
    return x30;
}

#endif
