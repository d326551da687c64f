/* Counts busy direct calls where they are made, so that they skip the hook.
 *
 * A trampoline stands for one call site. It repeats the callee's prologue, adds 1 to the calling
 * thread's counter for the site, and jumps into the callee just behind its call of the hook. The
 * site is then redirected to the trampoline. A trampoline is never changed or freed, since a thread
 * may be in it. Failure is a negative error number. Context: anywhere, but for the first. */
#ifndef LIBMCOUNT_CODE_TRAMPOLINES_H
#define LIBMCOUNT_CODE_TRAMPOLINES_H

#include "libmcount/module/module.h"
#include "libmcount/thread/thread.h"

/* Without it the rest does nothing. False if there is no memory. Context: ordinary. */
bool trampolines_start(void);

/* Gives the calling thread its counters. Until then its calls reach the hook. */
void trampolines_attach(struct thread *thread);

/* In a forked child: empties the counters of a record that comes from the parent. */
void trampolines_forget(struct thread *thread);

/* These two are for one thread at a time, on the runtime's stack. */

/* Redirects the call that returns to `site` and has reached the hook call that returns to
 * `hook_return`. Gives -ENOENT if that is not safe or there is no room for it, or else the kernel's
 * refusal to make code writable. */
int trampolines_redirect(uintptr_t site, uintptr_t hook_return);

/* Sends calls straight to their callees again: those with an end in a module for which `is_meant`
 * is true, or all if it is NULL. Adds their number to `*count`. Returns 0, or the last error. */
int trampolines_undo(bool (*is_meant)(const struct module *module, const void *context),
                     const void *context, size_t *count);

/* Visits an arc for each site, with the sum of the threads' counters. If `module` is not NULL, only
 * those that have an end in it. Under the snapshot lock. */
void trampolines_visit(const struct module *module, const struct arc_visitor *visitor);

/* If this is the address of a trampoline, what its site called before. Otherwise the address
 * itself. */
uintptr_t trampolines_original_target(uintptr_t address);

/* Nothing has unwind data for a trampoline, so a signal that finds the thread in one first moves it
 * to the program's own code. */
void trampolines_leave(ucontext_t *context);

void trampolines_after_fork(void);

#endif
