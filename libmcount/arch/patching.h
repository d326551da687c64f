/* What MCOUNT_PATCH needs from a CPU, whose folder provides it in trampoline.c and decode.c.
 * code/trampolines.h says what a trampoline is. Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_PATCHING_H
#define LIBMCOUNT_ARCH_PATCHING_H

#include "libmcount/arch/decoding.h"

#if __has_include("trampoline.c")
#define ARCH_CAN_PATCH true
#else
#define ARCH_CAN_PATCH false
#endif

enum {
    ARCH_PROLOGUE_BYTES = 96,    /* the most that a trampoline repeats */
    ARCH_TRAMPOLINE_BYTES = 192, /* the most that a trampoline takes */
    ARCH_TRAMPOLINE_ALIGNMENT = 64,
    ARCH_TRAMPOLINE_STRIDE = 1 << 24, /* any call can be redirected by a multiple of this */
    ARCH_REACH_BYTES = 0x7f000000,    /* from a call to its trampoline */
};

struct arch_trampoline {
    uintptr_t site, hook_return; /* the return addresses of the call, and of the callee's hook */
    uintptr_t target;            /* of the call as it was built: the callee, or its PLT entry */
    uintptr_t slot;              /* that the PLT entry jumps through, or 0 */
    uintptr_t callee;

    /* Set by arch_read_prologue. */
    uintptr_t prologue, hook_call;
    int32_t frame_bytes; /* from the stack pointer to the frame pointer at the hook; or -1 */

    /* Set by arch_make_trampoline: its size, and where its parts begin. */
    uint8_t size, copy, save, saved, counted, leave, fall_back, fallen_back;
};

/* A call that one stored byte turns into a harmless instruction of the same length, so that no
 * thread can ever run half of each. */
struct arch_call {
    unsigned char *opcode; /* the byte that decides */
    unsigned char on, off; /* its value in the call, and in what stands in for it */
    uintptr_t target;      /* the function, or if `is_indirect` the slot that points to it */
    bool is_indirect;
};

/* Decodes the bytes before `end` as such a call, on or off. False if they cannot be one. */
bool arch_read_call(unsigned char *end, struct arch_call *call);

/* Where the call that returns to `site` leads; 0 unless it is certain to be a direct call. */
uintptr_t arch_read_direct_call(uintptr_t site);

/* Decodes the callee from its start. True if it runs straight into a call that returns to
 * `hook_return`, and all before that would do the same at any other address. */
bool arch_read_prologue(struct arch_trampoline *trampoline);

/* Fills `code` with a trampoline that is to stand at `at`. `counters` is a thread-local pointer,
 * and the trampoline adds 1 to the word of this number behind it. If the pointer is NULL, the hook
 * counts. */
void arch_make_trampoline(struct arch_trampoline *trampoline, uintptr_t at,
                          uint64_t *const *counters, size_t number,
                          unsigned char code[ARCH_TRAMPOLINE_BYTES]);

/* Whether the call can be changed from its target to `to`, and back, so that no thread ever runs a
 * mixture of the two. */
bool arch_can_redirect(const struct arch_trampoline *trampoline, uintptr_t to);

/* Does so. The code is writable. */
void arch_redirect(const struct arch_trampoline *trampoline, uintptr_t to);

/* Moves a context that is `offset` bytes into the trampoline to the place in the program's own code
 * that is as far on. The call is counted once, whether or not the trampoline has done that yet. */
void arch_leave_trampoline(const struct arch_trampoline *trampoline, size_t offset,
                           ucontext_t *context);

#endif
