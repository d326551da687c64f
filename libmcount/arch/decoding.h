/* Reads machine code. unwind/scan.c needs this to tell a live return address from a stale one. A
 * CPU's folder provides it in decode.c; without one, no call is recognised. Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_DECODING_H
#define LIBMCOUNT_ARCH_DECODING_H

#include "libmcount/arch/arch.h"

#include <stdbool.h>

/* Instructions start at multiples of this. cpu.h may say so. */
#ifndef ARCH_CODE_STEP
#define ARCH_CODE_STEP 1
#endif

/* The most that is read before a return address, and from the start of an instruction. */
enum { BRANCH_BYTES = 8, LINKAGE_BYTES = 16 };

struct branch {
    enum {
        BRANCH_NONE,
        BRANCH_DIRECT,  /* to `target` */
        BRANCH_NEAR,    /* the same, but so short a form that it may be part of another one */
        BRANCH_BY_SLOT, /* to the address that is stored at `target` */
        BRANCH_UNKNOWN, /* through a register */
    } kind;
    uintptr_t target;
};

/* The call that would return to `end`. */
struct branch arch_call_before(const unsigned char *end);

/* The jump that would start at `code`. */
struct branch arch_jump_at(const unsigned char *code);

/* The slot that the PLT entry at `code` jumps through; 0 if it is no such entry. */
uintptr_t arch_linkage_slot(const unsigned char *code);

/* For a function with a frame pointer, which saves `*bytes` of registers below it: raises that to
 * the least distance from there to the stack pointer. True if the function has nothing else there
 * but the arguments of a call. */
bool arch_measure_frame(const unsigned char *code, const unsigned char *end, size_t *bytes);

#endif
