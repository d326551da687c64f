/* Which program each sample is from. A sample has only a pid, which stays the same across exec. */
#ifndef TOOL_MODEL_PROCESSES_H
#define TOOL_MODEL_PROCESSES_H

#include "tool/model/profile.h"

struct processes {
    /* The profile's processes, and then its executable, for the samples of no known process. */
    struct process *list;
    size_t count;
    /* Index in `list`: the pid's last program with code in the sample's stack, or else its last. */
    uint32_t *of_sample;
    uint32_t *of_tags; /* the last program that the pid ran */
};

struct processes processes_of(const struct profile *profile);
void processes_free(struct processes *processes);

#endif
