/* What rewriting calls of the hook needs from a CPU. Only a folder with a calls.h provides it: that
 * CPU must have a call that one stored byte turns into a harmless instruction of the same length,
 * so that no thread can ever run half of each. Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_REWRITING_H
#define LIBMCOUNT_ARCH_REWRITING_H

#include <stdbool.h>
#include <stdint.h>

/* The most that the two functions below read. */
enum { ARCH_CALL_BYTES = 6, ARCH_JUMP_BYTES = 11 };

struct arch_call {
    unsigned char *opcode; /* the byte that decides */
    unsigned char on, off; /* its value in the call, and in what stands in for it */
    uintptr_t target;      /* the function, or if `is_indirect` the slot that points to it */
    bool is_indirect;
};

/* Decodes the bytes before `end` as a call, switched on or off. False if they cannot be one. */
static inline bool arch_read_call(unsigned char *end, struct arch_call *call);

/* The slot that the PLT entry at `code` jumps through; 0 if it is no such entry. */
static inline uintptr_t arch_read_jump(const unsigned char *code);

#if __has_include("calls.h")
enum { ARCH_CAN_REWRITE = true };
#include "calls.h"
#else
enum { ARCH_CAN_REWRITE = false };

static inline bool arch_read_call(unsigned char *end, struct arch_call *call)
{
    (void)end;
    (void)call;
    return false;
}

static inline uintptr_t arch_read_jump(const unsigned char *code)
{
    (void)code;
    return 0;
}
#endif

#endif
