/* The time axis of the exports and of --range. It runs from the start of recording to its end. A
 * sum of runs that were far apart would leave it nearly empty, so the time between recordings is
 * left out. */
#ifndef TOOL_MODEL_TIME_AXIS_H
#define TOOL_MODEL_TIME_AXIS_H

#include "tool/model/profile.h"

struct timeline {
    int64_t start;  /* since 1970; no time in the profile is earlier */
    int64_t length; /* to the last time or the end of the last span; ABSENT if none */
};

struct timeline timeline_of(const struct profile *profile);

struct time_axis {
    periods list;    /* since 1970; there is at least one */
    int64_t *places; /* on the axis: where each begins, and then where the last one ends */
};

struct time_axis time_axis_of(const struct profile *profile);
void time_axis_free(struct time_axis *axis);

/* Maps a time of the profile, since 1970, to its place on the axis. ABSENT maps to ABSENT. */
int64_t time_axis_place(const struct time_axis *axis, int64_t time);

#endif
