/* Finds the place in a gmon.out that a sample belongs to.
 * Context: a signal handler, with signals blocked, on the runtime's own stack. */
#ifndef LIBMCOUNT_STACK_NEAREST_CALL_H
#define LIBMCOUNT_STACK_NEAREST_CALL_H

#include "libmcount/module/module.h"
#include "libmcount/thread/thread.h"

struct code_place {
    const struct module *module; /* or NULL for none */
    uintptr_t address;           /* at link time */
};

/* The innermost call on the calling thread's stack that a profiled module has made. */
struct code_place nearest_profiled_call(struct thread *thread, const ucontext_t *interrupted);

#endif
