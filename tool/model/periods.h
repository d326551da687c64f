/* A set of moments, as periods that are in order and do not touch. */
#ifndef TOOL_MODEL_PERIODS_H
#define TOOL_MODEL_PERIODS_H

#include "tool/base/memory.h"

#include <stdint.h>

struct period {
    int64_t from, to;
};

/* Empty when zeroed. */
typedef ARRAY(struct period) periods;

/* Returns the length of the part that is new to the set. Times are not negative. */
int64_t periods_add(periods *set, struct period period);

#endif
