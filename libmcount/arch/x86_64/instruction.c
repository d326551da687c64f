#include "instruction.h"

/* What follows each opcode, in rows of 16. A capital letter has a ModRM byte before that.
 *
 *   .  not known         n  nothing           b  1 byte         d  4 bytes
 *   z  2 or 4 bytes, by the operand's size    v  2, 4 or 8      T  as B or Z for `test`, else N */
/* clang-format off */
static const char forms[2][257] = {
    "NNNNbz..NNNNbz.." "NNNNbz..NNNNbz.." "NNNNbz..NNNNbz.." "NNNNbz..NNNNbz.."
    "................" "nnnnnnnnnnnnnnnn" "...N....zZbB...." "bbbbbbbbbbbbbbbb"
    "BZ.BNNNNNNNN.N.." "........nn......" "........bz......" "bbbbbbbbvvvvvvvv"
    "BB.n..BZ.n......" "NNNN............" "........dd.b...." "......TT......NN",
    /* after 0x0f */
    "................" "NNNNNNNN.......N" "........NNNNNNNN" "................"
    "NNNNNNNNNNNNNNNN" "NNNNNNNNNNNNNNNN" "NNNNNNNNNNNNNNNN" "BBBBNNN.......NN"
    "dddddddddddddddd" "NNNNNNNNNNNNNNNN" "...N...........N" "......NNN.B.NNNN"
    "..B.BBB.nnnnnnnn" "NNNNNNNNNNNNNNNN" "NNNNNNNNNNNNNNNN" "NNNNNNNNNNNNNNN.",
};
/* clang-format on */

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

static size_t immediate_bytes(const struct instruction *in, char form)
{
    bool is_wide = (in->rex & REX_W) == REX_W;
    if (form == 'T')
        form = (char)(in->reg % 8 > 1 ? 'N' : in->opcode % 2 ? 'Z' : 'B');
    if (form == 'v' && is_wide)
        return 8;
    if (is_among((unsigned char)form, "zZv"))
        return in->prefix == 0x66 && !is_wide ? 2 : 4;
    return form == 'd' ? 4 : form == 'b' || form == 'B';
}

struct instruction instruction_at(const unsigned char *code)
{
    struct instruction in = {0};
    in.prefix = is_among(*code, "\x3e\x64\x66\x67\xf2\xf3") ? *code++ : 0;
    in.rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    in.opcode = *code++;
    if (in.opcode == 0x0f)
        in.opcode = 0x0f00 | *code++;
    char form = forms[in.opcode > 0xff][in.opcode & 0xff];
    if (form == '.')
        return in;
    in.immediate = form < 'a' ? decode_operands(code, &in) : code;
    bool is_transaction = (in.opcode & ~1U) == 0xc6 && in.reg % 8 != 0; /* xbegin, xabort */
    in.end = is_transaction ? NULL : in.immediate + immediate_bytes(&in, form);
    return in;
}

bool instruction_is_move(const struct instruction *in)
{
    if (in->opcode > 0xff)
        return is_among(in->opcode & 0xff, "\x10\x11\x28\x29\x6e\x6f\x7e\x7f\xb6\xb7\xbe\xbf\xd6");
    return in->prefix < 0xf2 && is_among(in->opcode, "\x31\x63\x88\x89\x8a\x8b\x8d");
}

intptr_t instruction_immediate(const struct instruction *in)
{
    return in->end - in->immediate == 1 ? (int8_t)*in->immediate : last_32_bits(in->end);
}

uintptr_t instruction_target(const struct instruction *in)
{
    intptr_t distance = in->is_relative ? last_32_bits(in->immediate) : instruction_immediate(in);
    return (uintptr_t)in->end + (uintptr_t)distance;
}
