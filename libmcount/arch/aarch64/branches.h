/* AArch64's part of arch/branching.h. */
#ifndef LIBMCOUNT_ARCH_BRANCHES_H
#define LIBMCOUNT_ARCH_BRANCHES_H

enum { ARCH_CODE_STEP = 4 };

static inline uint32_t arch_instruction(const unsigned char *code)
{
    uint32_t word;
    __builtin_memcpy(&word, code, sizeof word);
    return word;
}

/* A call differs from a jump in one bit. */
static inline struct branch arch_branch_at(const unsigned char *code, uint32_t is_call)
{
    uint32_t word = arch_instruction(code);
    if (word >> 26 == (is_call << 5 | 5)) /* b, bl */
        return (struct branch){BRANCH_DIRECT,
                               (uintptr_t)code + (uintptr_t)((int32_t)(word << 6) >> 4)};
    bool is_unknown = (word & 0xfefff000) == (0xd61f0000 | is_call << 21); /* br, blr */
    return (struct branch){is_unknown ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

static inline struct branch arch_call_before(const unsigned char *end)
{
    return arch_branch_at(end - 4, true);
}

static inline struct branch arch_jump_at(const unsigned char *code)
{
    return arch_branch_at(code, false);
}

static inline uintptr_t arch_linkage_slot(const unsigned char *code)
{
    code += arch_instruction(code) == 0xd503245f ? 4 : 0; /* bti c */
    uint32_t page = arch_instruction(code), load = arch_instruction(code + 4);
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return 0; /* not adrp x16, page; ldr x17, [x16, offset] */
    uintptr_t pages = (uintptr_t)((int32_t)(page << 8) >> 13) << 2 | (page >> 29 & 3);
    return (((uintptr_t)code >> 12) + pages) * 4096 + (uintptr_t)(load >> 10 & 0xfff) * 8;
}

/* Nearly every callee saves the frame pointer here, so it seldom has to be found. */
static inline bool arch_measure_frame(const unsigned char *code, const unsigned char *end,
                                      size_t *bytes)
{
    (void)code, (void)end;
    *bytes = 0;
    return false;
}

#endif
