/* Counts busy calls in code that is made at run time, so that they skip the hook.
 *
 * A site trampoline stands for one direct call, which is redirected to it. It repeats the callee's
 * prologue and counts. An entry trampoline takes the place of a function's call of the hook. It
 * counts the calls of a few callers, and passes the rest on to the hook. Either kind then goes on
 * behind the callee's call of the hook.
 *
 * Failure is a negative error number: -ENOENT if the change is not safe or there is no room for it,
 * or else the kernel's refusal to make code writable. Call writing_close afterwards.
 * Context: anywhere, one thread at a time, on the runtime's stack; or as a function says. */
#ifndef LIBMCOUNT_CODE_TRAMPOLINES_H
#define LIBMCOUNT_CODE_TRAMPOLINES_H

#include "libmcount/arch/patching.h"
#include "libmcount/code/counters.h"

struct trampoline {
    struct arch_rewrite rewrite;
    uintptr_t at;
    uintptr_t target; /* of a redirected call, as it was built */
    const struct module *rewritten;
    bool is_in_use;           /* or may be, in a child forked meanwhile */
    struct trampoline *older; /* with the same first counter */
    size_t counter_count;
    struct counter *counters[ARCH_MOST_CALLERS];
};

/* The function at an address, by its unwind data; empty if it has none. Its code may be read, with
 * the margins that arch/decoding.h asks for. */
typedef struct code_range function_finder(uintptr_t address);

/* While this is set, a count is one instruction: it adds 1 to a word at a fixed address, which only
 * one thread may do. Calls from code without the hook, or with fibers, still go to the thread's own
 * counters. So any other thread reaches the slow path before it reaches such a count, and there all
 * trampolines must be undone. */
INTERNAL bool trampolines_have_one_thread;

/* With `copies_callees`, a trampoline may go on with a copy of the callee's first instructions.
 * Those may fault, so every fatal signal must then reach our handler. False if there is no memory.
 * Context: ordinary. */
bool trampolines_start(bool copies_callees, function_finder *find_function);

/* Redirects the call that returns to `site` and has reached the hook call that returns to
 * `hook_return`. */
int trampolines_for_site(uintptr_t site, uintptr_t hook_return);

/* Replaces that call of the hook, which must be in place, and counts the calls that return to these
 * callers. The busiest comes first. */
int trampolines_for_entry(uintptr_t hook_return, const uintptr_t *callers, size_t count,
                          struct trampoline **entry);

/* Puts the program's instruction back. Threads may still enter the trampoline for a moment. */
int trampoline_undo(struct trampoline *trampoline);

/* Undoes, for all threads, those that count an arc with an end in a module for which `is_meant` is
 * true, or all if it is NULL. Adds their number to `*count`. Returns 0, or the last error. */
int trampolines_undo(bool (*is_meant)(const struct module *module, const void *context),
                     const void *context, size_t *count);

/* For the target of a call or a jump, the place in the program's own code that it stands for. Any
 * thread may ask at any time. */
uintptr_t trampolines_original_target(uintptr_t address);

/* How many have been made. */
size_t trampolines_made(void);

#endif
