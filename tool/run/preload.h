/* Gets the runtime into a program that was not linked with it. */
#ifndef TOOL_RUN_PRELOAD_H
#define TOOL_RUN_PRELOAD_H

#include <stdbool.h>

/* Whether a path can stand in LD_PRELOAD, which has no way to quote. */
bool preload_can_name(const char *path);

/* Puts the libraries that were installed with this command at the front of LD_PRELOAD. Hidden links
 * in `folder` stand in for paths that it cannot name. A missing library is fatal. */
void preload_runtime(const char *folder, bool with_allocations);

/* Whether the loader of the program that execvp would find cannot take those libraries. */
bool preload_is_refused(const char *name);

/* Returns, for free(), the path that execvp finds for `name`; NULL if that is no ELF program. */
char *preload_find_elf(const char *name);

/* For a program that execvp would find: why no runtime started in it, or NULL; and whether it is
 * written in Go. `had_variables` says that its environment had ours. */
const char *preload_obstacle(const char *name, bool had_variables);
bool preload_is_go(const char *name);

/* Says so if the loader will not preload into the program, which the user calls `name`. Returns
 * whether that leaves it with no profile at all. */
bool preload_explain_obstacle(const char *path, const char *name, bool with_allocations);

#endif
