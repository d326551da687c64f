/* Runs work in a short-lived helper thread that has a table of descriptors of its own, with only
 * standard error in it. So the program's other threads never see the descriptors that it opens.
 * Context: anywhere, with signals blocked. */
#ifndef LIBMCOUNT_BASE_HELPER_THREAD_H
#define LIBMCOUNT_BASE_HELPER_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* clone, as the C library has it, but leaving errno alone. */
typedef int helper_thread_cloner(int (*function)(void *), void *stack_top, int flags,
                                 void *argument, int *childs_word);

/* Without this there are no helpers. Context: ordinary. */
void helper_threads_start(helper_thread_cloner *cloner);

struct helper_job {
    void (*work)(void *);
    void *argument;
    char *stack_top;  /* aligned to 16 bytes */
    bool is_untraced; /* a debugger is not told of the helper, which it would take for a child */
    uint64_t cpu_ns;  /* is set to what the helper used */
};

/* Returns when the work is done. The calling thread sleeps meanwhile, and so can lend the helper
 * its thread-local data. False if there can be no helper: the work has then not been done. */
bool helper_thread_run(struct helper_job *job);

/* Waits until the kernel has removed the last helper from the process's threads. */
void helper_thread_await_end(void);

#endif
