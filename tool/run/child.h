/* Runs the profiled command as if nothing stood between it and the user: same descriptors, process
 * group, terminal, signal mask and dispositions, and each signal delivered once. */
#ifndef TOOL_RUN_CHILD_H
#define TOOL_RUN_CHILD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The same exit statuses as those of env and timeout. */
enum { STATUS_RUN_FAILED = 125, STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127 };

struct ending {
    pid_t pid;
    int status;               /* as from waitpid */
    int exec_error;           /* an errno if the command never started, or else 0 */
    int64_t start_ns, end_ns; /* since 1970 */
    /* The resource usage of the command, and of its descendants that have ended. */
    int64_t user_ns, system_ns, page_faults;
    int64_t ready_ns; /* how long its main thread waited for a CPU */
    int interruption; /* a signal that asked us to end meanwhile, or 0 */
    bool has_ended;
    bool has_survivors; /* processes that it started still run */
};

/* Returns when the command has ended. Signals stay blocked from then on, so that one that was meant
 * for the command does not cost its profile. `elf` is the command's path, or NULL if it may be a
 * script. */
struct ending child_run(char *const *command, const char *elf);

/* A pending signal that asks us to end, or 0. Call it after child_run. */
int child_interruption(void);

/* Ends this process as the command ended: with its status, or by its signal. */
_Noreturn void child_exit_like(const struct ending *ending);

#endif
