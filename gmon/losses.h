/* Each kind of loss: something that could not be recorded. For the runtime and the command alike.
 * Context: anywhere. */
#ifndef GMON_LOSSES_H
#define GMON_LOSSES_H

#include "gmon/sample_types.h"

#include <stdint.h>

enum loss_kind {
#define LOSS(kind, ...) kind,
#include "gmon/losses.def"
#undef LOSS
    LOSS_KINDS
};

/* What is missing, as far as the command acts on that. */
enum lost { LOST_OTHER, LOST_CPU_TIME, LOST_RUN, LOST_ENDING, LOST_GAP, LOST_OUTDATED_CALLS };

/* The sample types whose functions may lack weight for it, as a bit for each `enum need`. */
enum takes {
    TAKES_NOTHING = 0,
    TAKES_CPU = 1 << NEEDS_SAMPLING,
    TAKES_CALLS = 1 << NEEDS_HOOK,
    TAKES_WAITS = 1 << NEEDS_WAITS,
    TAKES_MEMORY = 1 << NEEDS_ALLOCATIONS,
    TAKES_STACKS = TAKES_CPU | TAKES_WAITS | TAKES_MEMORY,
    TAKES_ALL = TAKES_STACKS | TAKES_CALLS | 1 << NEEDS_NOTHING,
};

struct loss_descriptor {
    const char *code; /* files have this, so it may not change */
    enum lost lost;
    enum takes takes;
    uint32_t unit;     /* how much of what the runtime adds up makes 1 in the count */
    const char *words; /* for people, after the count; no code reads them */
};

extern const struct loss_descriptor loss_descriptors[LOSS_KINDS];

#endif
