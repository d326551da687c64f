/* The few instructions that say what a PLT entry is for and what a function calls, on the CPUs that
 * the runtime has a hook for. Nothing is disassembled: any bytes give some answer, which means
 * something only if it is an address that the caller knows. */
#ifndef TOOL_SYMBOL_CODE_H
#define TOOL_SYMBOL_CODE_H

#include "tool/symbol/binary.h"

struct code {
    const unsigned char *bytes;
    size_t size;      /* how many may be read */
    uint64_t address; /* of the first */
    unsigned machine;
    uint64_t got; /* what i386 code has in its base register */
};

/* The binary's code from an address on. It is empty where there is none, and for other CPUs. */
struct code code_at(const struct binary *binary, uint64_t got, uint64_t address);
void code_advance(struct code *code, size_t bytes);

/* Whether code_at() knows the binary's CPU. */
bool code_is_known(const struct binary *binary);

/* If a PLT entry's jump starts here, returns the slot that it goes through; otherwise 0. */
uint64_t code_jump_slot(const struct code *code);

/* If a call starts here, returns its target or the slot that it goes through; otherwise 0. */
uint64_t code_call_target(const struct code *code, bool is_thumb);

/* The target of a direct call that ends at `end`. */
uint64_t code_call_target_before(const struct binary *binary, uint64_t end, bool is_thumb);

#endif
