#include "tool/report/split_calls.h"

#include "tool/base/amount.h"

#include <string.h>

struct arc {
    uint32_t callee; /* a match */
    bool is_to_body, is_from_own_head;
    uint32_t site[3]; /* the callee, the caller's frame and the tags */
};

/* Ada's "car.part.wheel" is a name. */
static bool is_body(const struct function *function)
{
    const char *part = strstr(function->name, ".part.");
    return part && strspn(part + strlen(".part."), "0123456789") > 0;
}

static struct arc arc_of(const struct profile *profile, const uint32_t *numbers, size_t sample)
{
    struct stack stack = profile_stack(profile, profile->samples.items[sample].stack);
    uint32_t callee = numbers[profile->frames.items[stack.frames[0]].function];
    const struct frame *caller = stack.depth > 1 ? &profile->frames.items[stack.frames[1]] : NULL;
    return (struct arc){
        callee,
        is_body(profile_function_of(profile, stack.frames[0])),
        caller && !caller->is_inlined && numbers[caller->function] == callee &&
            !is_body(&profile->functions.items[caller->function]),
        {callee, caller ? stack.frames[1] : UINT32_MAX, profile->samples.items[sample].tags}};
}

/* Returns, for free(), whether the body of each match was called. */
static bool *find_split(const struct profile *profile, const uint32_t *numbers, size_t count)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    bool *is_split = allocate(count, sizeof *is_split);
    for (size_t i = 0; calls && i < profile->samples.count; i++) {
        if (calls->values[i] > 0) {
            struct arc arc = arc_of(profile, numbers, i);
            is_split[arc.callee] |= arc.is_to_body;
        }
    }
    return is_split;
}

/* A head calls the body, or jumps to it. After a jump, the body seems to be called by the site that
 * called the head. Any other call of the body is from a head that was inlined, and so uncounted. */
static void count_once(struct profile *profile, struct sample_type *calls, const uint32_t *numbers,
                       const bool *is_split, const bool *is_split_in_other)
{
    struct keys head_sites = {0};
    for (int bodies = 0; bodies <= 1; bodies++) {
        for (size_t i = 0; i < profile->samples.count; i++) {
            if (calls->values[i] == 0)
                continue;
            struct arc arc = arc_of(profile, numbers, i);
            if (arc.is_to_body != bodies || !is_split[arc.callee] || is_split_in_other[arc.callee])
                continue;
            if (!bodies)
                keys_add(&head_sites, arc.site, sizeof arc.site);
            else if (arc.is_from_own_head ||
                     keys_find(&head_sites, arc.site, sizeof arc.site, &(uint32_t){0}))
                calls->values[i] = 0;
        }
    }
    keys_free(&head_sites);
    calls->total = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        amount_add(&calls->total, calls->values[i]);
}

void split_calls_count_once(struct profile *const profiles[SIDES], const struct matching *matching)
{
    bool *is_split[SIDES];
    for (enum side side = OLD; side < SIDES; side++)
        is_split[side] = find_split(profiles[side], matching->numbers[side], matching->list.count);
    for (enum side side = OLD; side < SIDES; side++)
        for (size_t i = 0; i < profiles[side]->types.count; i++)
            if (profiles[side]->types.items[i].id == TYPE_CALLS)
                count_once(profiles[side], &profiles[side]->types.items[i], matching->numbers[side],
                           is_split[side], is_split[SIDES - 1 - side]);
    free(is_split[OLD]);
    free(is_split[NEW]);
}
