/* The time axis of the HTML report. It runs from the start of recording to its end. A sum of runs
 * that were far apart would leave it nearly empty, so the time between recordings is left out. */
#ifndef TOOL_EXPORT_STRETCHES_H
#define TOOL_EXPORT_STRETCHES_H

#include "tool/export/threads.h"

struct stretches {
    periods list;    /* since 1970; there is at least one */
    int64_t *places; /* on the axis: where each begins, and then where the last one ends */
};

struct stretches stretches_of(const struct profile *profile, const struct threads *threads);
void stretches_free(struct stretches *stretches);

/* The place on the axis of a time since 1970 that the profile has. ABSENT stays so. */
int64_t stretches_place(const struct stretches *stretches, int64_t time);

#endif
