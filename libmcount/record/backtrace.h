/* The calling thread's stack as a profile shows it: native frames, with the program's labels
 * between them and without the runtime's own. The frames stay in the tracer until the next call.
 * Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_RECORD_BACKTRACE_H
#define LIBMCOUNT_RECORD_BACKTRACE_H

#include "libmcount/record/tracer.h"
#include "libmcount/table/name_table.h"

/* False if there is no memory. Context: ordinary. */
bool backtraces_start(void);

struct stack backtrace_of_signal(struct tracer *tracer, const ucontext_t *context);

/* The stack of the program's call into the runtime. `entry` is 0, or an address in a library of
 * wrappers: then the stack ends at the outermost call into that. */
struct stack backtrace_of_call(struct tracer *tracer, uintptr_t entry);

/* What a frame from FRAME_FIRST_NAME up to FRAME_FIRST_CODE stands for. */
const struct name *backtrace_name(frame_id frame);

#endif
