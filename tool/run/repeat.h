/* Runs the profiled command, once or several times. Each run gets a folder of its own. */
#ifndef TOOL_RUN_REPEAT_H
#define TOOL_RUN_REPEAT_H

#include "tool/base/memory.h"
#include "tool/run/child.h"

struct run {
    char *folder;
    struct ending ending;
};

struct runs {
    ARRAY(struct run) kept; /* empty if the command could not be started */
    struct ending last;     /* how this process is to end */
    bool is_repeated;
};

/* Stops at the first run that fails or is interrupted, and says so. That run is kept only if it is
 * the first. `times` is 0 for a plain run; the rest is as for child_run(). */
struct runs repeat_run(char *const *command, const char *elf, size_t times);
void runs_free(struct runs *runs);

#endif
