/* This process's files in the folder of `mcount run`, which adds up all that it finds there. There
 * are none if MCOUNT_PPROF points elsewhere. Context: anywhere, under the snapshot lock. */
#ifndef CRT_OUTPUT_RUN_FILES_H
#define CRT_OUTPUT_RUN_FILES_H

#include <stdbool.h>

/* `pattern` is MCOUNT_PPROF, and must last. Context: ordinary. */
void run_files_start(const char *pattern);

void run_files_after_fork(void);

/* Whether the program has installed a seccomp filter, which may kill it for the system calls that a
 * checkpoint or a copy takes. It needs no lock. */
bool run_files_may_be_forbidden(void);

/* Makes the checkpoint file, unless there is one. */
void run_files_prepare_checkpoints(void);

/* Moves the profile that has just been written to a name that the next will not replace. Returns 0,
 * or a negative error number. */
int run_files_keep_part(void);

/* Removes the profile and the checkpoint, after the process has discarded their data. */
void run_files_withdraw(void);

#endif
