#include "tool/model/narrow.h"

#include "tool/model/build.h"

/* Returns the number of `stack` without its hidden frames. */
static uint32_t add_visible(struct profile *profile, struct stack stack, const bool *is_hidden)
{
    uint32_t *frames = allocate(stack.depth, sizeof *frames);
    size_t depth = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        if (!is_hidden || !is_hidden[stack.frames[i]]) {
            frames[depth++] = stack.frames[i];
        } else if (depth > 0 && !profile->frames.items[stack.frames[i]].is_inlined) {
            /* What was inlined into the hidden function takes its place. */
            struct frame inlined = profile->frames.items[frames[depth - 1]];
            inlined.is_inlined = false;
            frames[depth - 1] = profile_add_frame(profile, &inlined);
        }
    }
    if (depth == 0 && stack.depth > 0)
        frames[depth++] = profile_add_label(profile, NAME_HIDDEN);
    uint32_t number = profile_add_stack(profile, frames, depth);
    free(frames);
    return number;
}

/* Gives `to` the samples, stacks and tags of `from`, which is left with none. */
static void move_samples(struct profile *to, struct profile *from)
{
    struct profile none = {0};
#define MOVE(field) (to->field = from->field, from->field = none.field)
    MOVE(samples);
    MOVE(sample_keys);
    MOVE(stacks);
    MOVE(tags);
    MOVE(tag_list);
#undef MOVE
    to->types.count = 0;
    for (size_t i = 0; i < from->types.count; i++) {
        ARRAY_ADD(to->types, from->types.items[i]);
        from->types.items[i].values = NULL;
        from->types.items[i].total = 0;
    }
}

/* Returns a new profile that has nothing but the samples of `profile`. */
static struct profile *take_samples(struct profile *profile)
{
    struct profile *old = allocate(1, sizeof *old);
    move_samples(old, profile);
    return old;
}

static struct profile *narrow(struct profile *profile, const bool *is_kept, const bool *is_hidden)
{
    struct profile *old = take_samples(profile);
    profile_add_stack(profile, NULL, 0);
    uint32_t *new_stacks = allocate(profile_stack_count(old), sizeof *new_stacks);
    for (size_t i = 0; i < old->samples.count; i++) {
        if (is_kept && !is_kept[i]) {
            profile->new_threads = 0; /* it is not known which of them are left */
            profile->is_narrowed = true;
            continue;
        }
        struct sample sample = old->samples.items[i];
        struct stack stack = profile_stack(old, sample.stack);
        if (new_stacks[sample.stack] == EMPTY_STACK)
            new_stacks[sample.stack] = add_visible(profile, stack, is_hidden);
        uint32_t tags = profile_add_tags(profile, profile_tags(old, sample.tags));
        size_t number = profile_add_sample(profile, new_stacks[sample.stack], tags);
        bool is_leaf_hidden = is_hidden && stack.depth > 0 && is_hidden[stack.frames[0]];
        for (size_t type = 0; type < old->types.count; type++)
            if (!(old->types.items[type].is_arcs && is_leaf_hidden))
                profile_add_weight(profile, number, type, old->types.items[type].values[i]);
    }
    free(new_stacks);
    return old;
}

void profile_narrow(struct profile *profile, const bool *is_kept, const bool *is_hidden)
{
    profile_free(narrow(profile, is_kept, is_hidden));
}

struct profile *profile_hide(struct profile *profile, const bool *is_hidden)
{
    return narrow(profile, NULL, is_hidden);
}

void profile_unhide(struct profile *profile, struct profile *old)
{
    profile_free(take_samples(profile));
    move_samples(profile, old);
    profile_free(old);
}
