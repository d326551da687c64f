/* What MCOUNT_PATCH needs from a CPU, whose folder provides it in trampoline.c, rewrite.c and
 * decode.c. code/trampolines.h says what a trampoline is. Context: anywhere. */
#ifndef LIBMCOUNT_ARCH_PATCHING_H
#define LIBMCOUNT_ARCH_PATCHING_H

#include "libmcount/arch/decoding.h"

#if __has_include("trampoline.c")
#define ARCH_CAN_PATCH true
#else
#define ARCH_CAN_PATCH false
#endif

enum {
    ARCH_MOST_CALLERS = 8,
    ARCH_PROLOGUE_BYTES = 96,     /* the most up to the end of a call of the hook */
    ARCH_TRAMPOLINE_BYTES = 1024, /* the most that a trampoline takes */
    ARCH_MOST_STEPS = 64,
    ARCH_CACHE_LINE_BYTES = 64,
    ARCH_TRAMPOLINE_STRIDE = 1 << 24, /* any call can be redirected by a multiple of this */
    ARCH_REACH_BYTES = 0x7f000000,    /* from a call to its trampoline */
};

static inline bool arch_reaches(uintptr_t from, uintptr_t to)
{
    return to - from + ARCH_REACH_BYTES < 2UL * ARCH_REACH_BYTES;
}

/* What a trampoline is to do. */
struct arch_plan {
    uintptr_t hook_return; /* where the callee's call of the hook returns */
    uintptr_t code_end;    /* it may go on with a copy of the callee's code, up to here */

    /* A thread-local pointer to the thread's counters. While it is NULL, the hook counts. */
    uint64_t *const *counters;
    size_t caller_count;
    struct arch_caller {
        uintptr_t address; /* where its call returns */
        size_t counter;
        uint64_t *fixed; /* a word to count in instead, if it is in reach; or NULL */
    } callers[ARCH_MOST_CALLERS];

    /* For a site trampoline, which has one caller. */
    uintptr_t target; /* of the call as it was built: the callee, or its PLT entry */
    uintptr_t slot;   /* that the PLT entry jumps through, or 0 */
    uintptr_t callee;

    /* For an entry trampoline; otherwise 0. */
    uintptr_t hook;
};

/* A stretch of a trampoline, and how a thread gets from there to the program's own code. */
struct arch_step {
    uintptr_t resume; /* the instruction that is as far on */
    uint32_t offset;  /* where the stretch begins */
    bool is_copy;     /* of the code at `resume`, so that each instruction has its match there */
    uint8_t repair;   /* the CPU's own note of which registers must be put right, and by what */
    int32_t amount;
};

struct arch_trampoline {
    size_t size, step_count;
    unsigned char code[ARCH_TRAMPOLINE_BYTES];
    struct arch_step steps[ARCH_MOST_STEPS];
};

/* One instruction of the program's, as it was built and as it leads to a trampoline. */
struct arch_rewrite {
    uintptr_t at;
    uint8_t size;
    unsigned char built[6], changed[6];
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

/* Where the bytes before `end` lead, if they are a jump of the form that replaces a call of the
 * hook; otherwise 0. */
uintptr_t arch_read_entry_jump(uintptr_t end);

/* Makes a trampoline that is to stand at `at`. False if the plan cannot be carried out. For a site
 * trampoline, the callee must run straight into the call that returns to `hook_return`, and all
 * before that must do the same at any other address. */
bool arch_make_trampoline(const struct arch_plan *plan, uintptr_t at, struct arch_trampoline *made);

/* Works out how to send the plan's call to a trampoline at `to`: the caller's call, or for an entry
 * trampoline that of the hook. False if a thread could run a mixture of the old and the new. */
bool arch_plan_rewrite(const struct arch_plan *plan, uintptr_t to, struct arch_rewrite *rewrite);

/* Makes the change, or takes it back. The code is writable. */
void arch_rewrite(const struct arch_rewrite *rewrite, bool is_changed);

/* Puts the registers right for the step's `resume`, and moves the context to `pc`. The call is
 * counted once, whether or not the trampoline has done that yet. */
void arch_leave_trampoline(const struct arch_step *step, uintptr_t pc, ucontext_t *context);

#endif
