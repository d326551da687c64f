#include "libmcount/table/curve.h"

enum { SHORTEST_STEP_BITS = 16 }; /* 66 microseconds */

/* Joins the step to the last one if their times now fall together. */
static void append(struct curve *curve, struct curve_step step)
{
    struct curve_step *end = curve->steps + curve->count;
    unsigned bits = SHORTEST_STEP_BITS + curve->doublings;
    if (curve->count == 0 || end[-1].last.time_ns >> bits != step.last.time_ns >> bits) {
        curve->steps[curve->count++] = step;
        return;
    }
    if (step.highest.size > end[-1].highest.size)
        end[-1].highest = step.highest;
    end[-1].last = step.last;
}

void curve_add(struct curve *curve, struct curve_point point)
{
    while (curve->count == CURVE_STEPS) {
        curve->count = 0;
        curve->doublings++;
        for (uint32_t i = 0; i < CURVE_STEPS; i++)
            append(curve, curve->steps[i]);
    }
    append(curve, (struct curve_step){point, point});
}

void curve_forget(struct curve *curve, uint64_t time_ns)
{
    uint32_t count = curve->count;
    curve->count = curve->doublings = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct curve_step step = curve->steps[i];
        if (step.highest.time_ns <= time_ns)
            step.highest = step.last;
        if (step.last.time_ns > time_ns)
            append(curve, step);
    }
}
