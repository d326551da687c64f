#include "tool/symbol/code.h"

bool code_is_known(const struct binary *binary)
{
    unsigned machine = binary->header.e_machine;
    return !binary_is_big_endian(binary) &&
           (machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64 ||
            machine == EM_ARM || machine == EM_RISCV);
}

struct code code_at(const struct binary *binary, uint64_t got, uint64_t address)
{
    struct code code = {.address = address, .machine = binary->header.e_machine, .got = got};
    if (code_is_known(binary))
        code.bytes = binary_bytes_at(binary, address, &code.size);
    return code;
}

void code_advance(struct code *code, size_t bytes)
{
    size_t step = bytes < code->size ? bytes : code->size;
    if (step > 0)
        code->bytes += step;
    code->size -= step;
    code->address += bytes;
}

/* Bytes past the end read as 0. */
static uint32_t word_at(const struct code *code, size_t offset)
{
    uint32_t word = 0;
    for (size_t i = 0; i < 4 && offset + i < code->size; i++)
        word |= (uint32_t)code->bytes[offset + i] << 8 * i;
    return word;
}

static uint64_t bits(uint32_t word, unsigned lowest, unsigned count)
{
    return word >> lowest & ((UINT64_C(1) << count) - 1);
}

static uint64_t extend(uint64_t value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (value ^ sign) - sign;
}

enum { X86_CALL = 2, X86_JUMP = 4 };

/* `call *slot` or `jmp *slot` */
static uint64_t x86_slot(const struct code *code, unsigned operation)
{
    uint32_t word = word_at(code, 0);
    uint64_t displacement = extend(word_at(code, 2), 32);
    if (bits(word, 0, 8) != 0xff || bits(word, 11, 3) != operation)
        return 0;
    if (bits(word, 14, 2) == 0 && bits(word, 8, 3) == 5)
        return code->machine == EM_386 ? (uint32_t)displacement : code->address + 6 + displacement;
    return code->machine == EM_386 && bits(word, 14, 2) == 2 ? code->got + displacement : 0;
}

/* `auipc`, and then an instruction with that opcode and a 12-bit offset */
static uint64_t riscv_pair(const struct code *code, unsigned opcode)
{
    uint32_t first = word_at(code, 0);
    uint32_t second = word_at(code, 4);
    if (bits(first, 0, 7) != 0x17 || bits(second, 0, 7) != opcode)
        return 0;
    return code->address + extend(first & 0xfffff000, 32) + extend(bits(second, 20, 12), 12);
}

uint64_t code_jump_slot(const struct code *code)
{
    uint32_t first = word_at(code, 0);
    uint32_t second = word_at(code, 4);
    uint32_t third = word_at(code, 8);
    switch (code->machine) {
    case EM_AARCH64: /* adrp x16; ldr x17, [x16] */
        if ((first & 0x9f00001f) != 0x90000010 || (second & 0xffc003ff) != 0xf9400211)
            return 0;
        return (code->address & ~UINT64_C(0xfff)) +
               (extend(bits(first, 5, 19) << 2 | bits(first, 29, 2), 21) << 12) +
               bits(second, 10, 12) * 8;
    case EM_ARM: /* add ip, pc; add ip, ip; ldr pc, [ip]! */
        if (first >> 8 != 0xe28fc6 || second >> 8 != 0xe28cca || third >> 12 != 0xe5bcf)
            return 0;
        return code->address + 8 + (bits(first, 0, 8) << 20) + (bits(second, 0, 8) << 12) +
               bits(third, 0, 12);
    case EM_RISCV: return riscv_pair(code, 0x03); /* a load */
    default: return x86_slot(code, X86_JUMP);
    }
}

/* `bl`, or `blx` to ARM code */
static uint64_t thumb_call(const struct code *code, uint32_t word)
{
    if ((word & 0xc000f800) != 0xc000f000)
        return 0;
    uint64_t sign = bits(word, 10, 1);
    uint64_t offset = sign << 24 | (bits(word, 29, 1) ^ sign ^ 1) << 23 |
                      (bits(word, 27, 1) ^ sign ^ 1) << 22 | bits(word, 0, 10) << 12 |
                      bits(word, 16, 11) << 1;
    uint64_t target = code->address + 4 + extend(offset, 25);
    return bits(word, 28, 1) ? target : target & ~UINT64_C(3);
}

/* `bl`, or `blx` to Thumb code */
static uint64_t arm_call(const struct code *code, uint32_t word)
{
    uint64_t target = code->address + 8 + extend(bits(word, 0, 24) << 2, 26);
    return word >> 24 == 0xeb ? target : word >> 25 == 0x7d ? target + 2 * bits(word, 24, 1) : 0;
}

/* `jal`, or `auipc` and `jalr` */
static uint64_t riscv_call(const struct code *code, uint32_t word)
{
    if (bits(word, 0, 7) != 0x6f)
        return riscv_pair(code, 0x67);
    return code->address + extend(bits(word, 31, 1) << 20 | bits(word, 12, 8) << 12 |
                                      bits(word, 20, 1) << 11 | bits(word, 21, 10) << 1,
                                  21);
}

uint64_t code_call_target(const struct code *code, bool is_thumb)
{
    uint32_t word = word_at(code, 0);
    switch (code->machine) {
    case EM_AARCH64:
        return word >> 26 == 0x25 ? code->address + extend(bits(word, 0, 26) << 2, 28) : 0;
    case EM_ARM: return is_thumb ? thumb_call(code, word) : arm_call(code, word);
    case EM_RISCV: return riscv_call(code, word);
    default:
        if (bits(word, 0, 8) == 0xe8)
            return code->address + 5 + extend(word_at(code, 1), 32);
        return x86_slot(code, X86_CALL);
    }
}

uint64_t code_call_target_before(const struct binary *binary, uint64_t end, bool is_thumb)
{
    unsigned machine = binary->header.e_machine;
    struct code pair = code_at(binary, 0, end - 8);
    uint64_t target = machine == EM_RISCV ? riscv_pair(&pair, 0x67) : 0;
    struct code code =
        code_at(binary, 0, end - (machine == EM_X86_64 || machine == EM_386 ? 5 : 4));
    return target ? target : code_call_target(&code, is_thumb);
}
