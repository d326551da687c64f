/* What this process tells `mcount run`, as gmon/run_folder.h lays it down. Outside a run all of it
 * does nothing. Context: anywhere, but for run_status_start. */
#ifndef LIBMCOUNT_BASE_RUN_STATUS_H
#define LIBMCOUNT_BASE_RUN_STATUS_H

#include <stdbool.h>
#include <stdint.h>

/* `folder` is NULL outside a run. The process is pending from here on. */
void run_status_start(const char *folder, const char *program);

/* Whether a file lies in the run's folder. */
bool run_status_is_in_folder(const char *path);

/* The folder with a slash at its end, and the program's name; NULL outside a run. */
const char *run_status_folder(void);
const char *run_status_program(void);

/* Says that the process has yet to write the profile of its program, or of the one that it is about
 * to exec, whose name may be NULL. `keeps_variables`: the new environment still has ours. */
void run_status_pending(void);
void run_status_before_exec(const char *program, bool keeps_variables);

/* It has written its last profile; or all that it has so far; or it could not write. */
void run_status_written(void);
void run_status_partly_written(void);
void run_status_failed(void);

/* The process has started a child that runs this program. */
void run_status_spawned(int pid, const char *program, bool keeps_variables);

/* Passes the CPU time that is already accounted for across an exec, to the next program. */
void run_status_leave_used(uint64_t ns);
uint64_t run_status_take_used(void);

/* Leaves a message, unless this program has left one that differs only in its numbers. False if the
 * command will not get it. One thread at a time. */
bool run_status_message(const char *line);

#endif
