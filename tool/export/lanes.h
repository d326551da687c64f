/* Spreads slices over lanes, so that any two in a lane are apart or one lies in the other. */
#ifndef TOOL_EXPORT_LANES_H
#define TOOL_EXPORT_LANES_H

#include "tool/base/memory.h"

#include <stdint.h>

/* One sample's stretch of a track. In nanoseconds, or in the type's unit if that is not a time. */
struct slice {
    int64_t from, to;
    size_t sample;
    size_t depth; /* how many slices it lies in; only markers do */
};

typedef ARRAY(struct slice) slice_list;

typedef ARRAY(slice_list) lane_list;

/* Sorts `slices`, and returns copies with their depths, which are below `most_depth`. */
lane_list lanes_of(slice_list *slices, size_t most_depth);

#endif
