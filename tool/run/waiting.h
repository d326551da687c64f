/* The part of a run's summary that is about time off the CPU. */
#ifndef TOOL_RUN_WAITING_H
#define TOOL_RUN_WAITING_H

#include "tool/model/profile.h"

/* Prints the longest waits; or, if there are none and the run mostly waited, how to record them. */
void waiting_summarise(const struct profile *profile);

#endif
