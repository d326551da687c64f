/* Reads machine code, to tell whether a return address can belong to a call of some function.
 * Context: anywhere. No library may be unmapped meanwhile. */
#ifndef LIBMCOUNT_UNWIND_CALLS_H
#define LIBMCOUNT_UNWIND_CALLS_H

#include "libmcount/module/image.h"

/* The run-time addresses of the function at `address`, by its unwind data; empty if it has none.
 * Its code may be read, with the margins that arch/decoding.h asks for. */
struct code_range calls_function_at(uintptr_t address);

/* The function that the call before `return_address` names; empty if it names none. */
struct code_range calls_target(uintptr_t return_address);

enum call_match {
    CALL_IMPOSSIBLE, /* there is no call, or it leads elsewhere */
    CALL_POSSIBLE,   /* it goes through a pointer, or to a function that jumps on */
    CALL_CERTAIN,    /* it names the function, or one that jumps to it */
};

enum call_match calls_match(uintptr_t return_address, struct code_range function);

/* The return address of a call in `caller` that names `callee`, or 0. */
uintptr_t calls_find(struct code_range caller, struct code_range callee);

#endif
