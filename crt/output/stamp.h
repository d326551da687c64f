/* Finds out who wrote a file. Context: anywhere, under the snapshot lock. */
#ifndef CRT_OUTPUT_STAMP_H
#define CRT_OUTPUT_STAMP_H

#include "libmcount/abi/stamp.h"

#include <stdbool.h>

enum author {
    AUTHOR_NONE,         /* there is no such regular file */
    AUTHOR_RELATIVE,     /* the same program, in this process or another of its forked ones */
    AUTHOR_PREDECESSOR,  /* this process, before an exec */
    AUTHOR_FORMER,       /* a relative that has ended, and whose pid this process has now */
    AUTHOR_CONTEMPORARY, /* some other run, since this one started */
    AUTHOR_EARLIER,      /* an earlier run, or not libmcount */
};

/* Context: ordinary. */
void stamp_start(void);

const struct stamp *stamp_own(void);

/* With `any_is_former`, any earlier process with this pid is AUTHOR_FORMER. */
enum author stamp_author(const char *path, bool any_is_former);

#endif
