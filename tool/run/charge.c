#include "tool/run/charge.h"

#include "tool/model/build.h"

#include <string.h>

/* More than one program takes to be loaded and to end. */
enum { ONE_START_NS = 20000000 };

static bool is_partial(const struct profile *profile)
{
    for (size_t i = 0; i < profile->comments.count; i++)
        if (strcmp(profile->comments.items[i], COMMENT_PARTIAL) == 0)
            return true;
    return false;
}

/* A small rest is the command's own. Nobody knows which processes a larger one belongs to. */
static uint32_t tags_for(struct profile *profile, int64_t rest, pid_t command)
{
    struct tags tags = profile_no_tags(profile);
    for (uint32_t i = 0; rest <= ONE_START_NS && i < profile_tags_count(profile); i++) {
        if (profile_tags(profile, i)->pid == command) {
            tags.pid = command;
            tags.rank = profile_tags(profile, i)->rank;
        }
    }
    return profile_add_tags(profile, &tags);
}

void charge_rest(struct profile *profile, const struct ending *ending)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *wall = profile_find_type(profile, TYPE_WALL);
    if (!cpu || !profile->sampling.is_known || is_partial(profile) || cpu->total >= ending->cpu_ns)
        return;
    int64_t rest = ending->cpu_ns - cpu->total;
    uint32_t unknown = profile_add_label(profile, NAME_UNKNOWN);
    size_t sample = profile_add_sample(profile, profile_add_stack(profile, &unknown, 1),
                                       tags_for(profile, rest, ending->pid));
    profile_add_weight(profile, sample, (size_t)(cpu - profile->types.items), rest);
    if (wall)
        profile_add_weight(profile, sample, (size_t)(wall - profile->types.items), rest);
}
