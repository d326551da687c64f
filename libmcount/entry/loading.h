/* The CPU time that a process has used to load its program. Context: ordinary. */
#ifndef LIBMCOUNT_ENTRY_LOADING_H
#define LIBMCOUNT_ENTRY_LOADING_H

#include "libmcount/base/usage.h"

/* `so_far` is all that the process had used when the runtime started. The kernel does not say how
 * much of it earlier programs used before their exec. Where that cannot be told, the result is 0.
 * `has_predecessor` says that one of them had the runtime. */
struct spending loading_part(struct spending so_far, bool has_predecessor);

#endif
