/* The boxes that a viewer draws for a track. Stacks that touch share the boxes of their common
 * callers. */
#ifndef TOOL_EXPORT_BOXES_H
#define TOOL_EXPORT_BOXES_H

#include "tool/export/tracks.h"

struct box {
    int64_t from, to;          /* `to` is final only when it closes */
    const struct frame *frame; /* NULL for a wait or a marker */
    size_t sample;             /* the first one in it */
    size_t left_out;           /* the number of frames that are missing between it and its parent */
};

typedef void box_visitor(void *context, const struct box *box, bool opens);

/* Visits each box as it opens and as it closes, in the order of time. A stack of more than
 * `most_depth` frames keeps the outer ones and the innermost. */
void boxes_visit(const struct profile *profile, const struct track *track, size_t most_depth,
                 box_visitor *visit, void *context);

#endif
