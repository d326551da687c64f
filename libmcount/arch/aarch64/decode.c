/* AArch64's part of arch/decoding.h. */
#include "libmcount/arch/decoding.h"

static uint32_t instruction_at(const unsigned char *code)
{
    uint32_t word;
    __builtin_memcpy(&word, code, sizeof word);
    return word;
}

/* A call differs from a jump in one bit. */
static struct branch branch_at(const unsigned char *code, uint32_t is_call)
{
    uint32_t word = instruction_at(code);
    if (word >> 26 == (is_call << 5 | 5)) /* b, bl */
        return (struct branch){BRANCH_DIRECT,
                               (uintptr_t)code + (uintptr_t)((int32_t)(word << 6) >> 4)};
    bool is_unknown = (word & 0xfefff000) == (0xd61f0000 | is_call << 21); /* br, blr */
    return (struct branch){is_unknown ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

struct branch arch_call_before(const unsigned char *end)
{
    return branch_at(end - 4, true);
}

struct branch arch_jump_at(const unsigned char *code)
{
    return branch_at(code, false);
}

uintptr_t arch_linkage_slot(const unsigned char *code)
{
    code += instruction_at(code) == 0xd503245f ? 4 : 0; /* bti c */
    uint32_t page = instruction_at(code), load = instruction_at(code + 4);
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return 0; /* not adrp x16, page; ldr x17, [x16, offset] */
    uintptr_t pages = (uintptr_t)((int32_t)(page << 8) >> 13) << 2 | (page >> 29 & 3);
    return (((uintptr_t)code >> 12) + pages) * 4096 + (uintptr_t)(load >> 10 & 0xfff) * 8;
}

/* Nearly every callee saves the frame pointer here, so it seldom has to be found. */
bool arch_measure_frame(const unsigned char *code, const unsigned char *end, size_t *bytes)
{
    (void)code, (void)end;
    *bytes = 0;
    return false;
}
