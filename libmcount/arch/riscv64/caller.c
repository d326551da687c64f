/* Finds the caller. gcc passes it in a0 and may keep no frame pointer; clang passes nothing and
 * keeps one. Nothing marks which it was, so the code before the hook's call is read: the prologue
 * either makes s0 point just above the saved ra, or is followed by a copy of ra. */
#include "libmcount/arch/arch.h"

#include "libmcount/abi/hook.h"

#include <stdbool.h>

enum { RA = 1, SP = 2, S0 = 8, LONGEST_PROLOGUE_HALFWORDS = 256, NONE = -1 };

static uint32_t bits(uint32_t instruction, int high, int low)
{
    return instruction >> low & ((1U << (high - low + 1)) - 1);
}

static bool is_addi(uint32_t word, uint32_t source)
{
    return bits(word, 6, 0) == 0x13 && bits(word, 14, 12) == 0 && bits(word, 19, 15) == source;
}

/* Each of these takes the 32 bits at some place, and knows the compressed form too. */

/* mv any, ra */
static bool copies_ra(uint32_t word)
{
    return ((word & 0xf07f) == (0x8002 | RA << 2) && bits(word, 11, 7) != 0) ||
           (is_addi(word, RA) && bits(word, 31, 20) == 0);
}

/* addi s0, sp, OFFSET */
static long frame_offset(uint32_t word)
{
    if ((word & 0xe01f) == 0 && bits(word, 12, 5) != 0)
        return bits(word, 10, 7) << 6 | bits(word, 12, 11) << 4 | bits(word, 5, 5) << 3 |
               bits(word, 6, 6) << 2;
    return is_addi(word, SP) && bits(word, 11, 7) == S0 ? (long)bits(word, 31, 20) : NONE;
}

/* sd ra, OFFSET(sp) */
static long saved_ra_offset(uint32_t word)
{
    if ((word & 0xe07f) == (0xe002 | RA << 2))
        return bits(word, 9, 7) << 6 | bits(word, 12, 10) << 3;
    if ((word & 0x01fff07f) == (RA << 20 | SP << 15 | 0x3023))
        return bits(word, 31, 25) << 5 | bits(word, 11, 7);
    return NONE;
}

/* Going backwards, the upper half of an instruction can pass for a compressed one. So only a save
 * of ra that fits what follows it ends the search. */
static uintptr_t find_caller(uintptr_t a0, uintptr_t callee, const uintptr_t *s0)
{
    const uint16_t *code = (const uint16_t *)callee - 2;
    if (bits(code[0], 6, 0) == 0x67) /* jalr, after its auipc */
        code -= 2;
    bool ra_is_copied = false;
    long frame = NONE;
    for (int back = 1; back <= LONGEST_PROLOGUE_HALFWORDS; back++) {
        uint32_t word = code[-back] | (uint32_t)code[1 - back] << 16;
        long saved_ra = saved_ra_offset(word);
        if (saved_ra != NONE && frame == saved_ra + 8)
            return s0[-1];
        if (saved_ra != NONE && ra_is_copied)
            break;
        ra_is_copied |= copies_ra(word);
        frame = frame_offset(word) != NONE ? frame_offset(word) : frame;
    }
    return ra_is_copied ? a0 : HOOK_CALLER_UNKNOWN;
}

/* miss.S calls it. */
void cpu_miss(uintptr_t a0, uintptr_t callee, const uintptr_t *s0, bool unloading);

void cpu_miss(uintptr_t a0, uintptr_t callee, const uintptr_t *s0, bool unloading)
{
    hook_miss(unloading ? (uintptr_t)HOOK_UNLOADING : find_caller(a0, callee, s0), callee);
}
