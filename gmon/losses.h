/* Each kind of loss: something that could not be recorded. For the runtime and the command alike.
 * Context: anywhere. */
#ifndef GMON_LOSSES_H
#define GMON_LOSSES_H

#include <stdint.h>

enum loss_kind {
#define LOSS(kind, ...) kind,
#include "gmon/losses.def"
#undef LOSS
    LOSS_KINDS
};

/* What is missing, as far as the command acts on that. */
enum lost { LOST_OTHER, LOST_CPU_TIME, LOST_RUN, LOST_ENDING, LOST_GAP, LOST_OUTDATED_CALLS };

struct loss_descriptor {
    const char *code; /* files have this, so it may not change */
    enum lost lost;
    uint32_t unit;     /* how much of what the runtime adds up makes 1 in the count */
    const char *words; /* for people, after the count; no code reads them */
};

extern const struct loss_descriptor loss_descriptors[LOSS_KINDS];

#endif
