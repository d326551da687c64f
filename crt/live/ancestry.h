/* The identities of this process and its ancestors. A forked child inherits its parent's list, so
 * it also knows ancestors that have ended. */
#ifndef CRT_LIVE_ANCESTRY_H
#define CRT_LIVE_ANCESTRY_H

#include "gmon/live.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOST_GENERATIONS = 32 };

struct ancestry {
    struct live_identity members[MOST_GENERATIONS]; /* the nearest first */
    size_t count;
    struct live_identity orphan; /* the nearest of them that had been adopted */
    uint32_t orphan_group;       /* 0 if there is none */
    bool is_forked;
    bool is_in_pid_namespace;  /* so /proc may not show them all */
    bool is_in_time_namespace; /* so their start times may be off */
};

/* Context: the runtime's thread, once in each process, when its descriptors are its own. */
const struct ancestry *ancestry_learn(void);

#endif
