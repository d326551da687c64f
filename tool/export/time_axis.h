/* The time axis of the HTML report. It runs from the start of recording to its end. A sum of runs
 * that were far apart would leave it nearly empty, so the time between recordings is left out. */
#ifndef TOOL_EXPORT_TIME_AXIS_H
#define TOOL_EXPORT_TIME_AXIS_H

#include "tool/export/threads.h"

struct time_axis {
    periods list;    /* since 1970; there is at least one */
    int64_t *places; /* on the axis: where each begins, and then where the last one ends */
};

struct time_axis time_axis_of(const struct profile *profile, const struct threads *threads);
void time_axis_free(struct time_axis *axis);

/* Maps a time of the profile, since 1970, to its place on the axis. ABSENT maps to ABSENT. */
int64_t time_axis_place(const struct time_axis *axis, int64_t time);

#endif
