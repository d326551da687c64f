#include "tool/export/boxes.h"

struct walk {
    ARRAY(struct box) open; /* from the outermost */
    box_visitor *visit;
    void *context;
};

static void close_down_to(struct walk *walk, size_t depth)
{
    while (walk->open.count > depth)
        walk->visit(walk->context, &walk->open.items[--walk->open.count], false);
}

static void open_at(struct walk *walk, size_t depth, struct box box)
{
    close_down_to(walk, depth);
    ARRAY_ADD(walk->open, box);
    walk->visit(walk->context, &box, true);
}

static bool goes_on_in(const struct box *box, const struct box *next)
{
    return box->to == next->from && box->frame->function == next->frame->function &&
           box->frame->is_inlined == next->frame->is_inlined && box->left_out == next->left_out;
}

static void add_stack(struct walk *walk, const struct profile *profile, const struct slice *slice,
                      size_t most_depth)
{
    struct stack stack = profile_stack(profile, profile->samples.items[slice->sample].stack);
    size_t count = MIN(stack.depth, most_depth);
    for (size_t depth = 0; depth < count; depth++) {
        size_t left_out = depth + 1 == count ? stack.depth - count : 0;
        uint32_t frame = stack.frames[stack.depth - 1 - depth - left_out];
        struct box box = {slice->from, slice->to, &profile->frames.items[frame], slice->sample,
                          left_out};
        if (depth < walk->open.count && goes_on_in(&walk->open.items[depth], &box))
            walk->open.items[depth].to = box.to;
        else
            open_at(walk, depth, box);
    }
    close_down_to(walk, count);
}

void boxes_visit(const struct profile *profile, const struct track *track, size_t most_depth,
                 box_visitor *visit, void *context)
{
    struct walk walk = {.visit = visit, .context = context};
    for (size_t i = 0; i < track->slices.count; i++) {
        const struct slice *slice = &track->slices.items[i];
        if (track->kind == TRACK_STACKS)
            add_stack(&walk, profile, slice, most_depth);
        else
            open_at(&walk, slice->depth,
                    (struct box){slice->from, slice->to, .sample = slice->sample});
    }
    close_down_to(&walk, 0);
    free(walk.open.items);
}
