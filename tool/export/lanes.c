#include "tool/export/lanes.h"

#include <stdbool.h>

/* A slice tries this many of the first lanes, and as many of the others in turn. Trying them all
 * would take quadratic time where thousands overlap. */
enum { TRIES = 32 };

/* The ends of a lane's slices that are still open, from the outermost. */
typedef ARRAY(int64_t) end_list;

static int outer_first(const void *left, const void *right)
{
    const struct slice *a = left;
    const struct slice *b = right;
    if (a->from != b->from)
        return COMPARE(a->from, b->from);
    return a->to != b->to ? COMPARE(b->to, a->to) : COMPARE(a->sample, b->sample);
}

static bool has_room(end_list *ends, const struct slice *slice, size_t most_depth)
{
    while (ends->count > 0 && ends->items[ends->count - 1] <= slice->from)
        ends->count--;
    return ends->count == 0 ||
           (ends->count < most_depth && slice->to <= ends->items[ends->count - 1]);
}

/* Returns `count` if no lane was found. */
static size_t find_lane(end_list *ends, size_t count, const struct slice *slice, size_t most_depth,
                        size_t *turn)
{
    for (size_t i = 0; i < MIN(count, (size_t)2 * TRIES); i++) {
        size_t lane = i < TRIES ? i : TRIES + (*turn)++ % (count - TRIES);
        if (has_room(&ends[lane], slice, most_depth))
            return lane;
    }
    return count;
}

lane_list lanes_of(slice_list *slices, size_t most_depth)
{
    sort(slices->items, slices->count, sizeof *slices->items, outer_first);
    lane_list lanes = {0};
    end_list *ends = allocate(slices->count, sizeof *ends);
    size_t turn = 0;
    for (size_t i = 0; i < slices->count; i++) {
        struct slice slice = slices->items[i];
        size_t lane = find_lane(ends, lanes.count, &slice, most_depth, &turn);
        if (lane == lanes.count)
            ARRAY_ADD(lanes, (slice_list){0});
        slice.depth = ends[lane].count;
        ARRAY_ADD(ends[lane], slice.to);
        ARRAY_ADD(lanes.items[lane], slice);
    }
    for (size_t i = 0; i < lanes.count; i++)
        free(ends[i].items);
    free(ends);
    return lanes;
}
