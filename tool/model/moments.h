/* Narrowing a profile to some moments of its timeline. */
#ifndef TOOL_MODEL_MOMENTS_H
#define TOOL_MODEL_MOMENTS_H

#include "tool/model/profile.h"

static inline bool tags_are_of_span(const struct tags *tags)
{
    return tags->is_marker && tags->time != ABSENT && tags->duration != ABSENT;
}

/* Keeps the spans that are chosen, by sample, and what their own threads did during them. */
void moments_keep_spans(struct profile *profile, const bool *is_chosen);

/* Keeps what lies in a range of the time axis, and the spans that reach into it. No thread is
 * left with more time than the range lasts. export/html/range.js does the same. */
void moments_keep_range(struct profile *profile, struct period range);

#endif
