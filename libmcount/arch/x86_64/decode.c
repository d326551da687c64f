/* Reads calls, jumps and frames in x86-64 code, for arch/decoding.h and arch/patching.h. */
#include "instruction.h"
#include "libmcount/arch/patching.h"

/* Code cannot be decoded backwards, so this tries each length. It reads nothing from `end` on. */
static bool indirect_ends_at(const unsigned char *end, unsigned operation)
{
    for (const unsigned char *start = end - 7; start < end - 1; start++) {
        bool sib_is_past_end = start == end - 2 && start[1] < 0xc0 && (start[1] & 7) == RSP;
        if (*start != INDIRECT || sib_is_past_end)
            continue;
        struct instruction in = instruction_at(start);
        if (is_indirect(&in, operation) && in.end == end)
            return true;
    }
    return false;
}

/* A call becomes a `test`, which changes only the flags, as the hook itself does:
 *
 *   e8 rel32      call hook             a9 imm32      test $rel32, %eax
 *   ff 15 rel32   call *slot(%rip)      85 15 rel32   test %edx, slot(%rip)
 *
 * The addr32 prefix that linkers put before a relaxed call means nothing to either. */
bool arch_read_call(unsigned char *end, struct arch_call *call)
{
    *call = end[-5] == 0x15 ? (struct arch_call){end - 6, INDIRECT, 0x85, target_of(end), true}
                            : (struct arch_call){end - 5, CALL, 0xa9, target_of(end), false};
    return *call->opcode == call->on || *call->opcode == call->off;
}

struct branch arch_call_before(const unsigned char *end)
{
    struct arch_call call;
    if (arch_read_call((unsigned char *)end, &call) && *call.opcode == call.on)
        return (struct branch){call.is_indirect ? BRANCH_BY_SLOT : BRANCH_DIRECT, call.target};
    return (struct branch){indirect_ends_at(end, DO_CALL) ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

/* The CPU has pushed this address, so some call ends here. It is the direct one if no indirect call
 * could end here too. */
uintptr_t arch_read_direct_call(uintptr_t site)
{
    const unsigned char *end = (const unsigned char *)site;
    bool may_be_indirect = indirect_ends_at(end, DO_CALL) || indirect_ends_at(end, DO_FAR_CALL);
    return !may_be_indirect && end[-5] == CALL ? target_of(end) : 0;
}

/* Callers try every byte, so a jump with a prefix is found without it. */
struct branch arch_jump_at(const unsigned char *code)
{
    if (*code != JUMP && *code != SHORT_JUMP && *code != INDIRECT && *code != JUMP_IF >> 8)
        return (struct branch){BRANCH_NONE, 0};
    struct instruction in = instruction_at(code);
    if (in.opcode == SHORT_JUMP)
        return (struct branch){BRANCH_NEAR, instruction_target(&in)};
    if (in.opcode == JUMP || (in.opcode & ~0xfU) == JUMP_IF)
        return (struct branch){BRANCH_DIRECT, instruction_target(&in)};
    if (is_indirect(&in, DO_JUMP) && in.is_relative)
        return (struct branch){BRANCH_BY_SLOT, instruction_target(&in)};
    return (struct branch){is_indirect(&in, DO_JUMP) ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

uintptr_t arch_linkage_slot(const unsigned char *code)
{
    code = past_endbr64(code);
    struct branch jump = arch_jump_at(code + (code[0] == 0xf2 /* bnd */));
    return jump.kind == BRANCH_BY_SLOT ? jump.target : 0;
}

/* What the prologue takes off %rsp before the hook. It may go page by page, written out or in a
 * loop that ends at %r11. Not every instruction is known, so this and the next function try every
 * byte. */
static size_t room_for_locals(const unsigned char *code, const unsigned char *end)
{
    enum { PAGE = 4096, LONGEST_PROLOGUE = 128 };
    intptr_t bytes = 0;
    bool is_loop = false;
    end = end - code > LONGEST_PROLOGUE ? code + LONGEST_PROLOGUE : end;
    for (; code < end && !arch_call_before(code).target; code++) {
        struct instruction in = instruction_at(code);
        if (in.opcode == JUMP && instruction_target(&in) % ARCH_CACHE_LINE_BYTES == 0)
            break; /* to an entry trampoline */
        bool takes_room = is_arithmetic(&in, DO_SUBTRACT, RSP);
        if (is_arithmetic(&in, DO_ADD, RSP) && instruction_immediate(&in) == INT8_MIN)
            return (size_t)(bytes - INT8_MIN);
        if (takes_room && instruction_immediate(&in) != PAGE)
            return (size_t)(bytes + instruction_immediate(&in));
        /* lea -n(%rsp), %r11; 0x24 is the SIB byte for %rsp alone */
        bool is_loop_end = in.opcode == LEA && in.reg == R11 && in.rm == RSP &&
                           in.end == code + 8 && code[3] == 0x24;
        if (is_loop_end || is_arithmetic(&in, DO_SUBTRACT, R11)) {
            bytes += is_loop_end ? -last_32_bits(in.end) : instruction_immediate(&in);
            is_loop = true;
        }
        bytes += takes_room && !is_loop ? PAGE : 0;
    }
    return (size_t)bytes;
}

bool arch_measure_frame(const unsigned char *code, const unsigned char *end, size_t *bytes)
{
    struct instruction in = {0};
    while (code < end && !sets_frame_pointer(&in))
        in = instruction_at(code++);
    if (!sets_frame_pointer(&in))
        return false;
    /* A frame is whole 16 bytes. Any more pads the arguments of some call. */
    size_t locals = room_for_locals(in.end, end);
    *bytes = (*bytes + (locals ? locals : 8)) / 16 * 16;
    for (; code < end; code++) {
        if ((*code & ~4) != REX_W)
            continue;
        in = instruction_at(code);
        bool is_alloca =
            (in.opcode == SUBTRACT_REGISTER || in.opcode == MOVE) && has_register(&in, RSP);
        if (is_alloca || is_arithmetic(&in, DO_AND, RSP))
            return false;
    }
    return true;
}
