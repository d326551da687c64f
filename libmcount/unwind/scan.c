/* Walks the stack of a thread that waits in the kernel, which tells only its stack pointer and its
 * program counter. Where a frame needs another register, its value is searched for on the stack,
 * and is taken only if the code bears it out. Context: ordinary.
 *
 * Locals that were never written still hold the frames of earlier calls, and those lead to the root
 * as well as the true one does. So the search skips as much of the frame as the prologue shows, and
 * checks each return address against the call before it. */
#include "libmcount/unwind/walk.h"

#include "libmcount/arch/decoding.h"
#include "libmcount/unwind/calls.h"

enum {
    MOST_ARGUMENT_BYTES = 128,
    MOST_SEARCHED_BYTES = 256 << 10,
    MOST_LEAF_CALLER_BYTES = 8 << 10
};
enum { CHECKED_CALLERS = 8, WORD = sizeof(uintptr_t) };

/* Tries the next steps, and goes back. A stale chain joins the live one at a call that names some
 * other function. */
static bool callers_agree(struct walk *walk, bool may_be_lost)
{
    struct walk_place start = walk->at;
    bool agree = true;
    for (int step = 0; agree && step <= CHECKED_CALLERS; step++) {
        struct code_range function = calls_function_at(walk_address(walk));
        struct walk_frame frame;
        enum walk_result result = walk_next(walk, &frame);
        agree = result != WALK_LOST || may_be_lost;
        if (result != WALK_ON || walk->at.was_interrupted)
            break;
        const struct rules *callers = walk_rules(walk);
        if (callers && callers->is_signal_frame)
            break;
        agree = calls_match(walk->at.pc, function) != CALL_IMPOSSIBLE;
    }
    walk->at = start;
    return agree;
}

static size_t bytes_saved_below_record(const struct rules *rules)
{
    int32_t lowest = rules->values[ARCH_FP];
    for (size_t number = 0; number < ARCH_REGISTERS; number++)
        if (rules->kinds[number] == RULE_AT_OFFSET && rules->values[number] < lowest)
            lowest = rules->values[number];
    return (size_t)(rules->values[ARCH_FP] - lowest);
}

static bool find_frame_pointer(struct walk *walk, const struct rules *rules)
{
    struct code_range function = calls_function_at(walk_address(walk));
    if (!function.low || rules->kinds[ARCH_FP] != RULE_AT_OFFSET)
        return false;
    size_t least = bytes_saved_below_record(rules);
    bool is_fixed = arch_measure_frame((const unsigned char *)function.low,
                                       (const unsigned char *)function.high, &least);
    /* A function that makes the system call itself may not align the stack as `least` assumes. */
    uintptr_t first = walk->at.registers[ARCH_SP] + least - (walk->at.was_interrupted ? WORD : 0);
    size_t most = is_fixed ? MOST_ARGUMENT_BYTES : MOST_SEARCHED_BYTES;
    for (size_t beyond = 0; beyond <= most; beyond += WORD) {
        uintptr_t record = first + beyond, caller = 0;
        if (!probe_read(&walk->probe, record + WORD, &caller))
            break;
        enum call_match match = calls_match(arch_return_address(caller), function);
        if (match < (is_fixed ? CALL_POSSIBLE : CALL_CERTAIN))
            continue;
        walk->at.registers[ARCH_FP] = record - (uintptr_t)ARCH_RECORD;
        if (callers_agree(walk, is_fixed && match == CALL_CERTAIN))
            return true;
    }
    walk->at.registers[ARCH_FP] = 0;
    return false;
}

static bool lacks_frame_pointer(const struct walk *walk, const struct rules *rules)
{
    return rules && rules->cfa_register == ARCH_FP && walk->at.registers[ARCH_FP] == 0;
}

/* Whether a step out of the leaf, and one more, take `slot` for the second return address. */
static bool passes_through(struct walk *walk, uintptr_t slot)
{
    struct walk_place start = walk->at;
    struct walk_frame frame;
    const struct rules *rules = walk_next(walk, &frame) == WALK_ON ? walk_rules(walk) : NULL;
    if (lacks_frame_pointer(walk, rules) && !find_frame_pointer(walk, rules))
        rules = NULL;
    rules = rules ? walk_rules(walk) : NULL;
    bool passes = rules && rules->cfa_register != CFA_IS_EXPRESSION &&
                  rules->kinds[ARCH_RA] == RULE_AT_OFFSET &&
                  slot == walk->at.registers[rules->cfa_register] + (uintptr_t)rules->cfa_offset +
                              (uintptr_t)rules->values[ARCH_RA];
    walk->at = start;
    return passes;
}

/* A leaf keeps its return address in a register. But its caller has saved its own, and the call
 * before that one names the caller. */
static void find_return_address(struct walk *walk)
{
    struct code_range leaf = calls_function_at(walk_address(walk));
    uintptr_t sp = walk->at.registers[ARCH_SP], saved = 0;
    for (uintptr_t slot = sp;
         slot < sp + MOST_LEAF_CALLER_BYTES && probe_read(&walk->probe, slot, &saved);
         slot += WORD) {
        walk->at.registers[ARCH_RA] = calls_find(calls_target(arch_return_address(saved)), leaf);
        if (walk->at.registers[ARCH_RA] && passes_through(walk, slot))
            return;
    }
    walk->at.registers[ARCH_RA] = 0;
}

enum walk_result scan_next(struct walk *walk, struct walk_frame *frame)
{
    const struct rules *rules = walk->files_stay ? walk_rules(walk) : NULL;
    if (lacks_frame_pointer(walk, rules))
        find_frame_pointer(walk, rules);
    else if (!ARCH_CALL_PUSHES && rules && rules->kinds[ARCH_RA] == RULE_SAME &&
             walk->at.registers[ARCH_RA] == 0)
        find_return_address(walk);
    return walk_next(walk, frame);
}
