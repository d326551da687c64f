/* After a run: makes one profile of those in the folder, and tells the user. */
#ifndef TOOL_RUN_COLLECT_H
#define TOOL_RUN_COLLECT_H

#include "tool/run/child.h"

/* Writes `output`, unless no process left a profile. `is_explained` means that the user knows why
 * the command itself has left none. Returns false if there is data that did not get into `output`;
 * the folder is then kept, and named. */
bool collect(const char *folder, const char *output, const char *name, const struct ending *ending,
             bool is_explained);

#endif
