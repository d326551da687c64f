/* Reads x86-64 code, for arch/decoding.h and arch/patching.h. It knows branches, and what compilers
 * put in a prologue. */
#include "libmcount/arch/patching.h"

enum { RSP = 4, RBP = 5, R11 = 11, REX_W = 0x48, ADDR32 = 0x67 };

enum opcode {
    PUSH = 0x50,             /* plus a register */
    ARITHMETIC = 0x81,       /* with 4 bytes of immediate; `reg` chooses the operation */
    SHORT_ARITHMETIC = 0x83, /* with 1 */
    SUBTRACT_REGISTER = 0x29,
    MOVE = 0x89,
    LEA = 0x8d,
    CALL = 0xe8,
    JUMP = 0xe9,
    SHORT_JUMP = 0xeb,
    INDIRECT = 0xff,  /* `reg` chooses the operation */
    JUMP_IF = 0x0f80, /* plus a condition */
};

enum { DO_ADD = 0, DO_AND = 4, DO_SUBTRACT = 5 };        /* of ARITHMETIC */
enum { DO_CALL = 2, DO_FAR_CALL, DO_JUMP, DO_PUSH = 6 }; /* of INDIRECT */

struct instruction {
    const unsigned char *end; /* NULL if the opcode is not known */
    unsigned prefix, rex, opcode;
    unsigned reg, rm;                 /* from the ModRM byte */
    bool rm_is_register, is_relative; /* the second: rm is memory, relative to `end` */
    bool is_move;
};

static bool is_among(unsigned byte, const char *list)
{
    while (*list && (unsigned char)*list != byte)
        list++;
    return *list;
}

/* Reads the ModRM byte, and the SIB byte if there is one. Returns the end of the displacement. */
static const unsigned char *decode_operands(const unsigned char *code, struct instruction *in)
{
    unsigned mode = code[0] >> 6, rm = code[0] & 7;
    bool has_sib = mode != 3 && rm == RSP;
    bool has_no_base = mode == 0 && (has_sib ? code[1] & 7 : rm) == RBP;
    in->reg = (code[0] >> 3 & 7) | (in->rex & 4) << 1;
    in->rm = rm | (in->rex & 1) << 3;
    in->rm_is_register = mode == 3;
    in->is_relative = has_no_base && !has_sib;
    return code + 1 + has_sib + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

/* Reads at most 6 bytes. */
static struct instruction decode(const unsigned char *code)
{
    struct instruction in = {0};
    in.prefix = is_among(*code, "\x66\x67\xf2\xf3") ? *code++ : 0;
    in.rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    in.opcode = *code++;
    if (in.opcode == 0x0f) {
        in.is_move = is_among(*code, "\x10\x11\x28\x29\x6e\x6f\x7e\x7f\xb6\xb7\xbe\xbf\xd6");
        in.opcode = 0x0f00 | *code++;
    } else {
        in.is_move = in.prefix < 0xf2 && is_among(in.opcode, "\x31\x63\x88\x89\x8a\x8b\x8d");
    }
    if (in.is_move || in.opcode == SUBTRACT_REGISTER || in.opcode == INDIRECT)
        in.end = decode_operands(code, &in);
    else if (in.opcode == ARITHMETIC || in.opcode == SHORT_ARITHMETIC)
        in.end = decode_operands(code, &in) + (in.opcode == ARITHMETIC ? 4 : 1);
    else if (in.opcode == CALL || in.opcode == JUMP || (in.opcode & ~0xfU) == JUMP_IF)
        in.end = code + 4;
    else if (in.opcode == SHORT_JUMP || (in.opcode & ~7U) == PUSH)
        in.end = code + (in.opcode == SHORT_JUMP);
    return in;
}

static intptr_t last_32_bits(const unsigned char *end)
{
    int32_t value;
    __builtin_memcpy(&value, end - sizeof value, sizeof value);
    return value;
}

/* Where the displacement that ends an instruction leads. */
static uintptr_t target_of(const unsigned char *end)
{
    return (uintptr_t)end + (uintptr_t)last_32_bits(end);
}

static bool is_indirect(const struct instruction *in, unsigned operation)
{
    return in->opcode == INDIRECT && in->reg % 8 == operation;
}

static bool has_register(const struct instruction *in, unsigned number)
{
    return in->rm_is_register && in->rm == number;
}

/* Whether it does that to the whole register, with an immediate. */
static bool is_arithmetic(const struct instruction *in, unsigned operation, unsigned number)
{
    return (in->opcode == ARITHMETIC || in->opcode == SHORT_ARITHMETIC) && !in->prefix &&
           in->rex == (REX_W | number / 8) && in->reg == operation && has_register(in, number);
}

static intptr_t immediate_of(const struct instruction *in)
{
    return in->opcode == ARITHMETIC ? last_32_bits(in->end) : (int8_t)in->end[-1];
}

/* mov %rsp, %rbp */
static bool sets_frame_pointer(const struct instruction *in)
{
    return in->opcode == MOVE && in->rex == REX_W && in->reg == RSP && has_register(in, RBP);
}

static const unsigned char *past_endbr64(const unsigned char *code)
{
    return code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa ? code + 4
                                                                                    : code;
}

/* Code cannot be decoded backwards, so this tries each length. It reads nothing from `end` on. */
static bool indirect_ends_at(const unsigned char *end, unsigned operation)
{
    for (const unsigned char *start = end - 7; start < end - 1; start++) {
        bool sib_is_past_end = start == end - 2 && start[1] < 0xc0 && (start[1] & 7) == RSP;
        if (*start != INDIRECT || sib_is_past_end)
            continue;
        struct instruction in = decode(start);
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
    struct instruction in = decode(code);
    if (in.opcode == SHORT_JUMP)
        return (struct branch){BRANCH_NEAR, (uintptr_t)(in.end + immediate_of(&in))};
    if (in.opcode == JUMP || (in.opcode & ~0xfU) == JUMP_IF)
        return (struct branch){BRANCH_DIRECT, target_of(in.end)};
    if (is_indirect(&in, DO_JUMP) && in.is_relative)
        return (struct branch){BRANCH_BY_SLOT, target_of(in.end)};
    return (struct branch){is_indirect(&in, DO_JUMP) ? BRANCH_UNKNOWN : BRANCH_NONE, 0};
}

uintptr_t arch_linkage_slot(const unsigned char *code)
{
    code = past_endbr64(code);
    struct branch jump = arch_jump_at(code + (code[0] == 0xf2 /* bnd */));
    return jump.kind == BRANCH_BY_SLOT ? jump.target : 0;
}

/* What the prologue takes off %rsp. It may go page by page, written out or in a loop that ends at
 * %r11. Not every instruction is known, so this and the next function try every byte. */
static size_t room_for_locals(const unsigned char *code, const unsigned char *end)
{
    enum { PAGE = 4096, LONGEST_PROLOGUE = 128 };
    intptr_t bytes = 0;
    bool is_loop = false;
    end = end - code > LONGEST_PROLOGUE ? code + LONGEST_PROLOGUE : end;
    for (; code < end && !arch_call_before(code).target; code++) {
        struct instruction in = decode(code);
        bool takes_room = is_arithmetic(&in, DO_SUBTRACT, RSP);
        if (is_arithmetic(&in, DO_ADD, RSP) && immediate_of(&in) == INT8_MIN)
            return (size_t)(bytes - INT8_MIN);
        if (takes_room && immediate_of(&in) != PAGE)
            return (size_t)(bytes + immediate_of(&in));
        /* lea -n(%rsp), %r11; 0x24 is the SIB byte for %rsp alone */
        bool is_loop_end = in.opcode == LEA && in.reg == R11 && in.rm == RSP &&
                           in.end == code + 8 && code[3] == 0x24;
        if (is_loop_end || is_arithmetic(&in, DO_SUBTRACT, R11)) {
            bytes += is_loop_end ? -last_32_bits(in.end) : immediate_of(&in);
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
        in = decode(code++);
    if (!sets_frame_pointer(&in))
        return false;
    /* A frame is whole 16 bytes. Any more pads the arguments of some call. */
    size_t locals = room_for_locals(in.end, end);
    *bytes = (*bytes + (locals ? locals : 8)) / 16 * 16;
    for (; code < end; code++) {
        if ((*code & ~4) != REX_W)
            continue;
        in = decode(code);
        bool is_alloca =
            (in.opcode == SUBTRACT_REGISTER || in.opcode == MOVE) && has_register(&in, RSP);
        if (is_alloca || is_arithmetic(&in, DO_AND, RSP))
            return false;
    }
    return true;
}

/* Whether it does the same at any other address, and is one that compilers put before the hook. */
static bool can_be_copied(const struct instruction *in)
{
    bool is_plain = (in->opcode & ~7U) == PUSH || is_indirect(in, DO_PUSH) ||
                    in->opcode == ARITHMETIC || in->opcode == SHORT_ARITHMETIC;
    return !in->is_relative && (in->is_move ? in->prefix != ADDR32 : is_plain && !in->prefix);
}

/* The distance from %rsp up to %rbp after the instruction; negative if it is not known. */
static int64_t frame_bytes_after(const struct instruction *in, int64_t before)
{
    if (sets_frame_pointer(in))
        return 0;
    if (before < 0)
        return -1;
    if (is_arithmetic(in, DO_SUBTRACT, RSP) || is_arithmetic(in, DO_ADD, RSP))
        return before + (in->reg == DO_ADD ? -immediate_of(in) : immediate_of(in));
    if (has_register(in, RSP) || has_register(in, RBP) ||
        (in->is_move && (in->reg == RSP || in->reg == RBP)))
        return -1;
    return before + ((in->opcode & ~7U) == PUSH || is_indirect(in, DO_PUSH) ? 8 : 0);
}

bool arch_read_prologue(struct arch_trampoline *trampoline)
{
    enum { SHORTEST_CALL = 5 };
    if (trampoline->hook_return - trampoline->callee > ARCH_PROLOGUE_BYTES)
        return false;
    const unsigned char *code = past_endbr64((const unsigned char *)trampoline->callee);
    const unsigned char *end = (const unsigned char *)trampoline->hook_return;
    trampoline->prologue = (uintptr_t)code;
    for (int64_t frame_bytes = -1; end - code >= SHORTEST_CALL;) {
        struct instruction in = decode(code);
        if (!can_be_copied(&in)) {
            trampoline->hook_call = (uintptr_t)code;
            trampoline->frame_bytes =
                frame_bytes >= 0 && frame_bytes <= INT32_MAX ? (int32_t)frame_bytes : -1;
            bool is_call = in.opcode == CALL || (is_indirect(&in, DO_CALL) && in.is_relative);
            return is_call && in.end == end && !in.rex && (!in.prefix || in.prefix == ADDR32);
        }
        if (in.end > end)
            return false;
        frame_bytes = frame_bytes_after(&in, frame_bytes);
        code = in.end;
    }
    return false;
}
