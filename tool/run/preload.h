/* Gets the runtime into a program that was not linked with it. */
#ifndef TOOL_RUN_PRELOAD_H
#define TOOL_RUN_PRELOAD_H

#include <stdbool.h>

/* Whether a path can stand in LD_PRELOAD, which has no way to quote. */
bool preload_can_name(const char *path);

/* Puts the libraries that were installed with this command at the front of LD_PRELOAD. Hidden links
 * in `folder` stand in for paths that it cannot name. A missing library is fatal. */
void preload_runtime(const char *folder, bool with_allocations);

/* Says so if the loader will not preload into the program that execvp finds for `name`. Returns
 * whether it did say so. */
bool preload_explain_obstacle(const char *name);

#endif
