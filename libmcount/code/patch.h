/* MCOUNT_PATCH: decides when the program's code is changed, and when it is put back.
 *
 * While the process records, busy calls go to trampolines. During a pause they do not, and
 * busy calls of the hook are taken out instead. No list of sites is needed for either: the hook has
 * the addresses. Context: anywhere, but for patch_start. */
#ifndef LIBMCOUNT_CODE_PATCH_H
#define LIBMCOUNT_CODE_PATCH_H

#include "libmcount/code/trampolines.h"

/* No code is changed without this. It tells the user if patching cannot work. `is_wrapped` says
 * that the program's calls reach our wrappers. Context: ordinary. */
void patch_start(bool is_wrapped, bool catches_signals, function_finder *find_function);

/* Whether calls may be sent to trampolines. */
INTERNAL bool patch_makes_trampolines;

/* From now on, trampolines suit any number of threads. A second thread must call this before it
 * runs profiled code. So must a process that may soon lose the right to change its code. */
void patch_expect_threads(void);

/* Now and then, sends the calling thread's busy arcs to trampolines. Call it at each signal of
 * the thread's clocks, on the runtime's stack. */
void patch_review(struct thread *thread);

/* A call from `site`, the hook's return address, was left uncounted. */
void patch_record_paused_call(uintptr_t site);

/* These set and clear RECORDING_PAUSED, after changing the code to suit for all threads. */
void patch_pause(void);
void patch_resume(void);

/* Puts back what must not be left changed in a library that is about to be unmapped. NULL stands
 * for any library that will give no notice of that. */
void patch_before_unloading(const struct module *module);

void patch_after_fork(void);

#endif
