/* A size over time, in memory of a fixed size. Time is cut into steps, of which each keeps its
 * highest size and its last. The steps get longer as the curve does, so no spike is ever lost.
 * Context: anywhere, one thread at a time. */
#ifndef LIBMCOUNT_TABLE_CURVE_H
#define LIBMCOUNT_TABLE_CURVE_H

#include <stdint.h>

enum { CURVE_STEPS = 1024 };

struct curve_point {
    uint64_t time_ns, size;
};

/* Zero is an empty one. */
struct curve {
    uint32_t count; /* of the steps in which the size changed */
    uint32_t doublings;
    struct curve_step {
        struct curve_point highest, last;
    } steps[CURVE_STEPS];
};

/* The point is no earlier than those before it. */
void curve_add(struct curve *curve, struct curve_point point);

/* Forgets the points up to that time. */
void curve_forget(struct curve *curve, uint64_t time_ns);

#endif
