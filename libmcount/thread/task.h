/* What the kernel says about another thread of this process, in /proc/self/task. Asking does not
 * wake the thread. Context: one thread, whose descriptors are not the program's. */
#ifndef LIBMCOUNT_THREAD_TASK_H
#define LIBMCOUNT_THREAD_TASK_H

#include <stdbool.h>
#include <stdint.h>

enum { TASK_NAME_BYTES = 17, TASK_NO_CALL = -1 };

/* All zeros means no thread. The files stay open, since after setuid they cannot be reopened. */
struct task {
    int tid;
    uint32_t number; /* its last known id in the /proc of an outer pid namespace */
    int call_file, times_file;
};

/* Closes the previous thread's files, and opens those of `tid` unless that is 0. */
void task_become(struct task *task, int tid);

struct task_place {
    enum { TASK_RUNS, TASK_WAITS, TASK_HAS_ENDED } state; /* TASK_RUNS includes runnable */
    int call;               /* the system call's number, or TASK_NO_CALL */
    uintptr_t arguments[3]; /* the first of the call's */
    uintptr_t sp, pc;
};

/* Returns 0, or a negative error number. */
int task_find(struct task *task, struct task_place *place);

/* How long it has been ready to run with no CPU, up to when it last got one. */
bool task_ready_ns(struct task *task, uint64_t *ns);

bool task_name(struct task *task, char name[TASK_NAME_BYTES]);

/* Whether this process has such a thread. */
bool task_is_ours(int tid);

/* How many threads the kernel has put into this process for its own work, as io_uring does.
 * Context: any thread. It briefly holds two descriptors. */
unsigned tasks_of_kernel(void);

/* NULL for a call that is newer than this build. Context: anywhere. */
const char *task_call_name(int call);

#endif
