/* x86-64's part of arch/rewriting.h. A call becomes a `test`, which changes only the flags, as the
 * hook itself does:
 *
 *   e8 rel32      call hook             a9 imm32      test $rel32, %eax
 *   ff 15 rel32   call *slot(%rip)      85 15 rel32   test %edx, slot(%rip)
 *
 * The addr32 prefix that linkers put before a relaxed call means nothing to either. */
#ifndef LIBMCOUNT_ARCH_CALLS_H
#define LIBMCOUNT_ARCH_CALLS_H

/* Where the displacement that ends an instruction at `end` leads. */
static inline uintptr_t arch_follow_displacement(const unsigned char *end)
{
    int32_t displacement;
    __builtin_memcpy(&displacement, end - sizeof displacement, sizeof displacement);
    return (uintptr_t)end + (uintptr_t)displacement;
}

static inline bool arch_read_call(unsigned char *end, struct arch_call *call)
{
    uintptr_t target = arch_follow_displacement(end);
    *call = end[-5] == 0x15 ? (struct arch_call){end - 6, 0xff, 0x85, target, true}
                            : (struct arch_call){end - 5, 0xe8, 0xa9, target, false};
    return *call->opcode == call->on || *call->opcode == call->off;
}

static inline const unsigned char *arch_past_landing_pad(const unsigned char *code)
{
    bool is_endbr64 = code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa;
    return is_endbr64 ? code + 4 : code;
}

static inline uintptr_t arch_read_jump(const unsigned char *code)
{
    code = arch_past_landing_pad(code);
    if (code[0] == 0xf2) /* bnd */
        code++;
    return code[0] == 0xff && code[1] == 0x25 ? arch_follow_displacement(code + 6) : 0;
}

#endif
