/* The few lines that sum up a profile which has just been recorded. */
#ifndef TOOL_RUN_RECAP_H
#define TOOL_RUN_RECAP_H

#include "tool/model/profile.h"

/* `output` is the file that it was written to. Options of `mcount run` are advised only if
 * `is_of_run` is set. */
void recap_print(struct profile *profile, const char *output, bool is_of_run);

/* Prints the longest waits; or, if there are none and the run mostly waited, how to record them. */
void waiting_summarise(struct profile *profile);

#endif
