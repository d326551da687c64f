/* The recording of one process: how it starts, attaches threads, and starts again in a child. */
#ifndef LIBMCOUNT_ENTRY_RECORDER_H
#define LIBMCOUNT_ENTRY_RECORDER_H

#include "libmcount/base/mask.h"
#include "libmcount/base/settings.h"
#include "libmcount/stack/context.h"

/* What the layer above wants to know. Context of both: hook, with signals blocked. */
struct recorder_listener {
    /* The calling thread has a record now. `mask` is what its signal mask will be. */
    void (*attached)(struct thread *thread, signal_mask *mask);
    /* This is a new child, with one thread. */
    void (*forked)(void);
};

/* `is_wrapped` says that the program's calls reach our wrappers. Context: ordinary. */
void recorder_start(const struct settings *settings, bool is_wrapped,
                    const struct recorder_listener *listener);

/* The rest may be called anywhere, once it has started. */

/* Returns the calling thread's record, new if need be. NULL if it can have none. */
struct thread *recorder_attach(void);

/* The same for its stack context. NULL also if stacks are not recorded. */
struct stack_context *recorder_stack_context(void);

/* A new thread is about to run this function of the program's; and it is about to end. */
void recorder_begin_thread(uintptr_t function);
void recorder_end_thread(void);

/* The process that is being recorded. */
int recorder_pid(void);

/* False before the start, and in a child of vfork, which must leave its parent's memory alone. */
bool recorder_is_here(void);

/* How many of the hook's slow paths the calling thread is in, since a signal handler that has
 * interrupted one may fork. A handler that never returns leaves it too high, which wastes
 * memory. */
INTERNAL THREAD_LOCAL unsigned recorder_slow_paths;

/* Starts afresh if this is a child and that has not happened yet. `is_late` says that the child
 * may have run for some time. */
void recorder_follow_fork(bool is_late);

/* The same, for children that ran no fork handlers: those of _Fork and of the bare system call.
 * It costs no system call, since the kernel wipes the page that this points to. */
INTERNAL const volatile bool *recorder_unforked;

static inline void recorder_notice_fork(void)
{
    if (!*recorder_unforked)
        recorder_follow_fork(true);
}

#endif
