/* Writes what has been collected: one file for each profiled module, and the whole-process profile.
 */
#ifndef CRT_OUTPUT_OUTPUT_H
#define CRT_OUTPUT_OUTPUT_H

#include "libmcount/base/settings.h"

enum {
    OUTPUT_REQUESTED = 1,   /* by the program, which gets a file, or a message every time */
    OUTPUT_THEN_FORGET = 2, /* what was written */
    OUTPUT_UNAWARES = 4,    /* while threads that know nothing of it use descriptors */
};

/* `settings` must last. Context: ordinary. */
void output_start(const struct settings *settings, bool trusts_environment);

/* Says now, the first time, if a usual file will not be writable. Context: ordinary. */
void output_check(void);

/* `path` is NULL for the usual files. Returns 0, or the first negative error number.
 * Context: anywhere, under the snapshot lock. */
int output_write(const char *path, unsigned options);

/* In a forked child. */
void output_restart(void);

#endif
