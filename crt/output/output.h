/* Writes a snapshot: one gmon.out for each profiled module, and the whole-process profile. */
#ifndef CRT_OUTPUT_OUTPUT_H
#define CRT_OUTPUT_OUTPUT_H

#include "libmcount/profile/pprof_file.h"

enum {
    OUTPUT_REQUESTED = 1,  /* the program asked: it always gets a file or a message */
    OUTPUT_CONCURRENT = 2, /* other threads may be opening and closing descriptors */
    OUTPUT_IF_CHANGED = 4, /* skip each gmon.out that is still up to date */
};

/* `settings` must last. Context: ordinary. */
void output_start(const struct settings *settings, bool trusts_environment);

/* Warns if a usual file will not be writable. Only the first call checks. Context: ordinary. */
void output_check(void);

/* Takes a snapshot and writes it. A rotation then commits it, if every file is in place. `path` is
 * NULL for the usual files; a checkpoint goes to the checkpoint file alone. Returns 0, or the first
 * negative error number. Context: anywhere, under the snapshot lock. */
int output_write(const char *path, enum purpose purpose, unsigned options);

/* Whether the last writing put the whole-process profile in the folder of `mcount run`, whatever
 * became of other files. */
bool output_has_reached_run(void);

/* Whether this process has written a whole-process profile. */
bool output_has_pprof(void);

/* This process, as a whole-process profile names it. */
struct pprof_author output_author(const void *stamp);

void output_after_fork(void);

#endif
