/* Which program each sample is from. A sample has only a pid, and exec keeps that. */
#ifndef TOOL_MODEL_PROCESSES_H
#define TOOL_MODEL_PROCESSES_H

#include "tool/model/profile.h"

struct processes {
    /* The profile's processes, and then its executable, for the samples of no known process. */
    struct process *list;
    size_t count;
    /* Of the programs that its pid ran: the last one that has code in its stack, or else the last.
     */
    uint32_t *of_sample;
    uint32_t *of_tags; /* the last program that the pid ran */
};

struct processes processes_of(const struct profile *profile);
void processes_free(struct processes *processes);

#endif
