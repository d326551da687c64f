/* The folder where each process of a run leaves its own profile.
 *
 * A process may change its user, so anyone who knows the folder's name may write there. The name is
 * random, and lies in an outer folder that only we can list, so only the run's processes know it.
 */
#ifndef TOOL_RUN_FOLDER_H
#define TOOL_RUN_FOLDER_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <sys/types.h>

typedef ARRAY(char *) paths;

/* Makes the outer folder and returns its absolute path, which LD_PRELOAD can hold. Only we can
 * write there. It is removed at exit unless folder_keep() says otherwise. Failure is fatal. */
const char *folder_make_outer(void);
const char *folder_outer(void);
void folder_keep(bool keeps);

/* Removes it now, unless it is to be kept. */
void folder_remove(void);

/* Makes the folder of one run there, and returns its path for free(). Failure is fatal. */
char *folder_make(void);

/* Whether a process that changes its user can still reach the folders. */
bool folder_is_open_to_all(void);

/* Removes a run's folder, with all that is in it. */
void folder_discard(const char *folder);

/* Returns, for free(), the MCOUNT_PPROF that makes the runtime write there. */
char *folder_pattern(const char *folder);

/* Returns the profiles' paths, each for free(). A process's programs come in the order that they
 * ran, and those of `first` before all others. `*first_count` is how many those are. */
paths folder_list(const char *folder, pid_t first, size_t *first_count);

/* Returns, for free(), the file to read for a listed path: itself, or a newer checkpoint. */
char *folder_latest(const char *path);

/* Whether folder_latest has given a checkpoint of that process, since the last folder_list. */
bool folder_had_checkpoint(pid_t pid);

/* Removes a file that has been read, unless it is a checkpoint whose process still needs it. */
void folder_drop(const char *path);

#endif
