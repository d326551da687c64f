/* x86-64's part of arch/branching.h. */
#ifndef LIBMCOUNT_ARCH_BRANCHES_H
#define LIBMCOUNT_ARCH_BRANCHES_H

enum { ARCH_CODE_STEP = 1 };

static inline uintptr_t arch_immediate(const unsigned char *code)
{
    int32_t value;
    __builtin_memcpy(&value, code, sizeof value);
    return (uintptr_t)value;
}

static inline struct branch arch_call_before(const unsigned char *end)
{
    uintptr_t target = (uintptr_t)end + arch_immediate(end - 4);
    if (end[-5] == 0xe8)
        return (struct branch){BRANCH_DIRECT, target};
    if (end[-6] == 0xff && end[-5] == 0x15)
        return (struct branch){BRANCH_BY_SLOT, target};
    for (int length = 2; length <= 7; length++) { /* ff /2, with each form of operand */
        int form = end[1 - length], mode = form >> 6;
        bool has_index = mode != 3 && (form & 7) == 4;
        bool has_no_base = has_index && mode == 0 && length > 2 && (end[2 - length] & 7) == 5;
        int displacement = mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0;
        if (end[-length] == 0xff && (form & 0x38) == 0x10 && length == 2 + has_index + displacement)
            return (struct branch){BRANCH_UNKNOWN, 0};
    }
    return (struct branch){BRANCH_NONE, 0};
}

static inline struct branch arch_jump_at(const unsigned char *code)
{
    uintptr_t at = (uintptr_t)code;
    if (code[0] == 0xe9)
        return (struct branch){BRANCH_DIRECT, at + 5 + arch_immediate(code + 1)};
    if (code[0] == 0x0f && (code[1] & 0xf0) == 0x80)
        return (struct branch){BRANCH_DIRECT, at + 6 + arch_immediate(code + 2)};
    if (code[0] == 0xeb)
        return (struct branch){BRANCH_NEAR, at + 2 + (uintptr_t)(int8_t)code[1]};
    if (code[0] == 0xff && code[1] == 0x25)
        return (struct branch){BRANCH_BY_SLOT, at + 6 + arch_immediate(code + 2)};
    bool is_unknown = code[0] == 0xff && (code[1] & 0x38) == 0x20;
    return (struct branch){is_unknown ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

static inline bool arch_starts_with(const unsigned char *code, uint32_t three_bytes)
{
    return (uint32_t)(code[0] << 16 | code[1] << 8 | code[2]) == three_bytes;
}

static inline uintptr_t arch_linkage_slot(const unsigned char *code)
{
    code += arch_starts_with(code, 0xf30f1e) ? 4 : 0; /* endbr64 */
    struct branch jump = arch_jump_at(code + (code[0] == 0xf2 /* bnd */));
    return jump.kind == BRANCH_BY_SLOT ? jump.target : 0;
}

/* What the prologue takes off %rsp. It may go page by page, written out or in a loop. */
static inline size_t arch_room_for_locals(const unsigned char *code, const unsigned char *end)
{
    enum { PAGE = 4096, LONGEST_PROLOGUE = 128 };
    size_t bytes = 0;
    bool is_loop = false;
    end = end - code > LONGEST_PROLOGUE ? code + LONGEST_PROLOGUE : end;
    for (; code < end; code++) {
        struct branch call = arch_call_before(code);
        if (call.kind == BRANCH_DIRECT || call.kind == BRANCH_BY_SLOT)
            break;
        if (arch_starts_with(code, 0x4883ec)) /* sub $n, %rsp */
            return bytes + code[3];
        if (arch_starts_with(code, 0x4883c4) && code[3] == 0x80) /* add $-128, %rsp */
            return bytes + code[3];
        if (arch_starts_with(code, 0x4881ec) && arch_immediate(code + 3) != PAGE)
            return bytes + arch_immediate(code + 3);
        if (arch_starts_with(code, 0x4881ec) && !is_loop)
            bytes += PAGE;
        if (arch_starts_with(code, 0x4c8d9c) && code[3] == 0x24) { /* lea -n(%rsp), %r11 */
            bytes -= arch_immediate(code + 4);
            is_loop = true;
        } else if (arch_starts_with(code, 0x4981eb)) { /* sub $n, %r11 */
            bytes += arch_immediate(code + 3);
            is_loop = true;
        }
    }
    return bytes;
}

static inline bool arch_measure_frame(const unsigned char *code, const unsigned char *end,
                                      size_t *bytes)
{
    while (code < end && !arch_starts_with(code, 0x4889e5)) /* mov %rsp, %rbp */
        code++;
    if (code == end)
        return false;
    /* A frame is whole 16 bytes. Any more pads the arguments of some call. */
    size_t locals = arch_room_for_locals(code + 3, end);
    *bytes = (*bytes + (locals ? locals : 8)) / 16 * 16;
    for (; code < end; code++) {
        bool sets_sp = (code[0] & 0xfb) == 0x48 && (code[2] & 0xc7) == 0xc4 &&
                       (code[1] == 0x29 || code[1] == 0x89); /* sub or mov, from a register */
        if (sets_sp || arch_starts_with(code, 0x4883e4) || arch_starts_with(code, 0x4881e4))
            return false; /* alloca, or `and` to align the stack */
    }
    return true;
}

#endif
