/* Decodes the calls and the prologues that arch/trampoline.h asks about. Whatever is not listed
 * here is refused. */
#include "libmcount/arch/trampoline.h"

#include "libmcount/arch/rewriting.h"

enum { CALL = 0xe8, CALL_BYTES = 5, INDIRECT = 0xff, RSP = 4, RBP = 5 };

/* The ModRM byte, which names an instruction's operands, and what follows it. */
struct operands {
    size_t size;
    unsigned reg, rm;
    bool rm_is_register, is_relative; /* to the instruction's own address */
};

/* Reads the second byte only if it belongs to them. */
static struct operands read_operands(const unsigned char *code, unsigned rex)
{
    unsigned mode = code[0] >> 6;
    unsigned rm = code[0] & 7;
    bool has_index = mode != 3 && rm == RSP;
    bool has_no_base = mode == 0 && (has_index ? code[1] & 7 : rm) == RBP;
    return (struct operands){1 + has_index +
                                 (mode == 1                  ? 1
                                  : mode == 2 || has_no_base ? 4
                                                             : 0),
                             (code[0] >> 3 & 7) | (rex & 4) << 1, rm | (rex & 1) << 3, mode == 3,
                             has_no_base && !has_index};
}

uintptr_t arch_guess_target(uintptr_t site)
{
    const unsigned char *end = (const unsigned char *)site;
    return end[-CALL_BYTES] == CALL ? arch_follow_displacement(end) : 0;
}

/* The CPU has pushed this address, so some call ends here. It is the direct one if none of the
 * forms of an indirect call would end here too, whatever came before. */
uintptr_t arch_read_direct_call(uintptr_t site)
{
    const unsigned char *end = (const unsigned char *)site;
    for (const unsigned char *start = end - ARCH_SITE_BYTES; start < end - 1; start++) {
        bool is_call = start[0] == INDIRECT && (start[1] >> 3 & 6) == 2;
        bool is_cut = start == end - 2 && start[1] < 0xc0 && (start[1] & 7) == RSP;
        if (is_call && !is_cut && start + 1 + read_operands(start + 1, 0).size == end)
            return 0;
    }
    return arch_guess_target(site);
}

static bool is_among(unsigned byte, const char *list)
{
    while (*list && (unsigned char)*list != byte)
        list++;
    return *list;
}

struct instruction {
    size_t size;         /* 0 if it is refused */
    int64_t pushed;      /* bytes */
    bool sets_frame;     /* mov %rsp, %rbp */
    bool may_move_frame; /* it names %rsp or %rbp as a register, in some other way */
};

/* Pushes, moves and simple arithmetic: what compilers put before the call of the hook. */
static struct instruction read_instruction(const unsigned char *start)
{
    const unsigned char *code = start;
    unsigned prefix = is_among(*code, "\x66\xf2\xf3") ? *code++ : 0;
    unsigned rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    unsigned opcode = *code++;
    if ((opcode & 0xf8) == 0x50 && !prefix)
        return (struct instruction){.size = (size_t)(code - start), .pushed = 8};

    bool is_move = opcode == 0x0f
                       ? is_among(*code++, "\x10\x11\x28\x29\x6e\x6f\x7e\x7f\xb6\xb7\xbe\xbf\xd6")
                       : prefix < 0xf2 && is_among(opcode, "\x31\x63\x88\x89\x8a\x8b\x8d");
    bool is_arithmetic = !prefix && (opcode == 0x81 || opcode == 0x83);
    bool is_push = !prefix && opcode == INDIRECT && (*code >> 3 & 7) == 6;
    if (!is_move && !is_arithmetic && !is_push)
        return (struct instruction){0};
    struct operands operands = read_operands(code, rex);
    code += operands.size + (!is_arithmetic ? 0 : opcode == 0x83 ? 1 : 4);
    struct instruction found = {operands.is_relative ? 0 : (size_t)(code - start), is_push ? 8 : 0,
                                false, false};

    bool is_wide = rex & 8;
    bool rm_is_rsp = operands.rm_is_register && operands.rm == RSP;
    bool rm_is_rbp = operands.rm_is_register && operands.rm == RBP;
    enum { ADD = 0, SUBTRACT = 5 };
    if (is_arithmetic && is_wide && rm_is_rsp &&
        (operands.reg == ADD || operands.reg == SUBTRACT)) {
        int32_t amount = (int32_t)(signed char)code[-1];
        if (opcode == 0x81)
            __builtin_memcpy(&amount, code - sizeof amount, sizeof amount);
        found.pushed = operands.reg == SUBTRACT ? amount : -(int64_t)amount;
    } else if (opcode == 0x89 && is_wide && operands.reg == RSP && rm_is_rbp) {
        found.sets_frame = true;
    } else {
        found.may_move_frame =
            rm_is_rsp || rm_is_rbp || (is_move && (operands.reg == RSP || operands.reg == RBP));
    }
    return found;
}

/* The size of the call at `code`, in one of the forms that reach the hook; or 0. */
static size_t size_of_call(const unsigned char *code)
{
    enum { ADDRESS_PREFIX = 0x67, THROUGH_SLOT = 0x15 };
    if (code[0] == CALL)
        return CALL_BYTES;
    bool is_longer = (code[0] == ADDRESS_PREFIX && code[1] == CALL) ||
                     (code[0] == INDIRECT && code[1] == THROUGH_SLOT);
    return is_longer ? CALL_BYTES + 1 : 0;
}

bool arch_read_prologue(struct arch_trampoline *trampoline)
{
    if (trampoline->hook_return - trampoline->callee > ARCH_PROLOGUE_BYTES)
        return false;
    const unsigned char *code = arch_past_landing_pad((const unsigned char *)trampoline->callee);
    const unsigned char *end = (const unsigned char *)trampoline->hook_return;
    int64_t frame_bytes = -1;
    trampoline->prologue = (uintptr_t)code;
    while (end - code >= CALL_BYTES && !size_of_call(code)) {
        struct instruction next = read_instruction(code);
        if (next.size == 0)
            return false;
        code += next.size;
        frame_bytes = next.sets_frame                          ? 0
                      : next.may_move_frame || frame_bytes < 0 ? -1
                                                               : frame_bytes + next.pushed;
    }
    trampoline->hook_call = (uintptr_t)code;
    trampoline->frame_bytes =
        frame_bytes >= 0 && frame_bytes <= INT32_MAX ? (int32_t)frame_bytes : -1;
    return end - code >= CALL_BYTES && code + size_of_call(code) == end;
}
