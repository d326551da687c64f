/* After the runs: makes one profile of those in their folders, and tells the user. */
#ifndef TOOL_RUN_COLLECT_H
#define TOOL_RUN_COLLECT_H

#include "tool/run/repeat.h"

/* Writes `output`, unless no process left a profile. `is_explained` means that the user knows why
 * the command itself has left none. Returns false if there is data that did not get into `output`;
 * the folder is then kept, and named. */
bool collect(const struct runs *runs, const char *output, const char *name, bool is_explained);

#endif
