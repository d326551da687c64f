/* Changes one call in code that other threads may be running, for arch/patching.h. A CPU fetches a
 * cache line whole, so the bytes that change must lie in one, and change by one store. */
#include "instruction.h"
#include "libmcount/arch/patching.h"

/* The address of the first byte that changes, and of the last. */
static uintptr_t first_change(const struct arch_rewrite *rewrite)
{
    size_t i = 0;
    while (i + 1 < rewrite->size && rewrite->built[i] == rewrite->changed[i])
        i++;
    return rewrite->at + i;
}

static uintptr_t last_change(const struct arch_rewrite *rewrite)
{
    size_t i = rewrite->size - 1U;
    while (i > 0 && rewrite->built[i] == rewrite->changed[i])
        i--;
    return rewrite->at + i;
}

/* A call through the GOT is a byte longer than a jump, which gets a prefix that means nothing. */
bool arch_plan_rewrite(const struct arch_plan *plan, uintptr_t to, struct arch_rewrite *rewrite)
{
    uintptr_t end = plan->hook ? plan->hook_return : plan->callers[0].address;
    struct arch_call call;
    if (!arch_read_call((unsigned char *)end, &call))
        return false;
    *rewrite = (struct arch_rewrite){(uintptr_t)call.opcode,
                                     (uint8_t)(end - (uintptr_t)call.opcode), .changed = {ADDR32}};
    for (size_t i = 0; i < rewrite->size; i++)
        rewrite->built[i] = call.opcode[i];
    uint32_t distance = (uint32_t)(to - end);
    unsigned char *opcode = rewrite->changed + call.is_indirect;
    *opcode = plan->hook ? JUMP : CALL;
    __builtin_memcpy(opcode + 1, &distance, sizeof distance);
    return first_change(rewrite) / ARCH_CACHE_LINE_BYTES ==
           last_change(rewrite) / ARCH_CACHE_LINE_BYTES;
}

uintptr_t arch_read_entry_jump(uintptr_t end)
{
    const unsigned char *code = (const unsigned char *)end;
    return code[-5] == JUMP ? target_of(code) : 0;
}

void arch_rewrite(const struct arch_rewrite *rewrite, bool is_changed)
{
    const unsigned char *wanted = is_changed ? rewrite->changed : rewrite->built;
    unsigned char bytes[sizeof(uint64_t)];
    uintptr_t start = first_change(rewrite);
    uintptr_t last_start = (start | (ARCH_CACHE_LINE_BYTES - 1)) + 1 - sizeof bytes;
    start = start < last_start ? start : last_start;
    for (uintptr_t at = start; at < start + sizeof bytes; at++)
        bytes[at - start] =
            at - rewrite->at < rewrite->size ? wanted[at - rewrite->at] : *(unsigned char *)at;
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    __asm__ volatile("movq %1, (%0)" : : "r"(start), "r"(word) : "memory");
}
