/* The one decoder of x86-64 instructions. It knows the integer and SSE instructions that compilers
 * commonly use, with at most one prefix. Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_INSTRUCTION_H
#define LIBMCOUNT_ARCH_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RSP = 4, RBP = 5, R11 = 11, REX_W = 0x48, ADDR32 = 0x67, LONGEST_INSTRUCTION = 15 };

enum opcode {
    SUBTRACT_REGISTER = 0x29,
    PUSH = 0x50, /* plus a register */
    MULTIPLY = 0x69,
    SHORT_JUMP_IF = 0x70,    /* plus a condition */
    ARITHMETIC = 0x81,       /* with 4 bytes of immediate; `reg` chooses the operation */
    SHORT_ARITHMETIC = 0x83, /* with 1 */
    MOVE = 0x89,
    LEA = 0x8d,
    RETURN = 0xc3,
    CALL = 0xe8,
    JUMP = 0xe9,
    SHORT_JUMP = 0xeb,
    INDIRECT = 0xff, /* `reg` chooses the operation */
    NO_OP = 0x0f1f,
    JUMP_IF = 0x0f80, /* plus a condition */
};

enum { DO_ADD = 0, DO_AND = 4, DO_SUBTRACT = 5 };                 /* of ARITHMETIC */
enum { DO_CALL = 2, DO_FAR_CALL, DO_JUMP, DO_FAR_JUMP, DO_PUSH }; /* of INDIRECT */

struct instruction {
    const unsigned char *end; /* NULL if the opcode is not known */
    const unsigned char *immediate;
    unsigned prefix, rex, opcode;
    unsigned reg, rm;                 /* from the ModRM byte */
    bool rm_is_register, is_relative; /* the second: rm is memory, relative to `end` */
};

/* Reads at most 6 bytes. */
struct instruction instruction_at(const unsigned char *code);

/* Whether it only copies a value or an address, or clears a register. */
bool instruction_is_move(const struct instruction *in);

/* The signed number of 1 or 4 bytes that ends it. */
intptr_t instruction_immediate(const struct instruction *in);

/* Where a direct jump or call leads, or where a relative operand lies. */
uintptr_t instruction_target(const struct instruction *in);

static inline bool is_indirect(const struct instruction *in, unsigned operation)
{
    return in->opcode == INDIRECT && in->reg % 8 == operation;
}

static inline bool is_jump_if(const struct instruction *in)
{
    return (in->opcode & ~0xfU) == JUMP_IF || (in->opcode & ~0xfU) == SHORT_JUMP_IF;
}

static inline bool has_register(const struct instruction *in, unsigned number)
{
    return in->rm_is_register && in->rm == number;
}

/* Whether it does that to the whole register, with an immediate. */
static inline bool is_arithmetic(const struct instruction *in, unsigned operation, unsigned number)
{
    return (in->opcode == ARITHMETIC || in->opcode == SHORT_ARITHMETIC) && !in->prefix &&
           in->rex == (REX_W | number / 8) && in->reg == operation && has_register(in, number);
}

/* mov %rsp, %rbp */
static inline bool sets_frame_pointer(const struct instruction *in)
{
    return in->opcode == MOVE && in->rex == REX_W && in->reg == RSP && has_register(in, RBP);
}

static inline intptr_t last_32_bits(const unsigned char *end)
{
    int32_t value;
    __builtin_memcpy(&value, end - sizeof value, sizeof value);
    return value;
}

/* Where the displacement that ends an instruction leads. */
static inline uintptr_t target_of(const unsigned char *end)
{
    return (uintptr_t)end + (uintptr_t)last_32_bits(end);
}

static inline const unsigned char *past_endbr64(const unsigned char *code)
{
    bool is_there = code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa;
    return is_there ? code + 4 : code;
}

#endif
