/* Reads the status files that a run's processes leave, as gmon/run_folder.h lays down. */
#ifndef TOOL_RUN_STATUS_FILES_H
#define TOOL_RUN_STATUS_FILES_H

#include "tool/model/profile.h"
#include "tool/run/repeat.h"

#include <stdbool.h>
#include <sys/types.h>

/* Prints each of the runtime's messages once, with the programs that it came from. */
void status_files_print_messages(const struct run *runs, size_t count);

/* Why a process that was not killed has left no profile. */
const char *status_files_explain_absence(const char *folder, pid_t pid);

/* Adds a loss for the processes that have not written their profile, except `ignored`.
 * Returns whether some process that has yet to write is still running. */
bool status_files_add_missing(const char *folder, pid_t ignored, struct profile *profile);

#endif
