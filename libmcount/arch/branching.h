/* What unwind/scan.c needs from a CPU, to tell a live return address from a stale one. Only a
 * folder with a branches.h provides it. Elsewhere no call is recognised, so nothing is proved.
 * Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_BRANCHING_H
#define LIBMCOUNT_ARCH_BRANCHING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that is read before a return address, or from the start of an instruction. */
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

#if __has_include("branches.h")
#include "branches.h"
#else
/* Instructions start at multiples of this. */
enum { ARCH_CODE_STEP = 1 };

/* The call that would return to `end`. */
static inline struct branch arch_call_before(const unsigned char *end)
{
    (void)end;
    return (struct branch){BRANCH_NONE, 0};
}

/* The jump that would start at `code`. */
static inline struct branch arch_jump_at(const unsigned char *code)
{
    return arch_call_before(code);
}

/* The slot that the PLT entry at `code` jumps through; 0 if it is no such entry. */
static inline uintptr_t arch_linkage_slot(const unsigned char *code)
{
    return arch_call_before(code).target;
}

/* For a function with a frame pointer, which saves `*bytes` of registers below it: raises that to
 * the least distance from there to the stack pointer. True if the function has nothing else there
 * but the arguments of a call. */
static inline bool arch_measure_frame(const unsigned char *code, const unsigned char *end,
                                      size_t *bytes)
{
    (void)code, (void)end;
    *bytes = 0;
    return false;
}
#endif

#endif
