#include "tool/model/processes.h"

/* `before` leads from each program to the one that its pid ran before it, and at last to `none`. */
static uint32_t program_in(const struct profile *profile, struct stack stack,
                           const uint32_t *before, uint32_t last, uint32_t none)
{
    if (before[last] == none)
        return last;
    for (uint32_t program = last; program != none; program = before[program])
        for (size_t i = stack.depth; i-- > 0;)
            if (profile->modules.items[profile_function_of(profile, stack.frames[i])->module]
                    .path == profile->processes.items[program].path)
                return program;
    return last;
}

struct processes processes_of(const struct profile *profile)
{
    uint32_t none = (uint32_t)profile->processes.count;
    struct processes result = {
        .list = allocate(none + 1, sizeof *result.list),
        .count = none + 1,
        .of_sample = allocate(profile->samples.count, sizeof *result.of_sample),
        .of_tags = allocate(profile_tags_count(profile), sizeof *result.of_tags),
    };
    struct keys pids = {0};
    uint32_t *last = allocate(result.count, sizeof *last);
    uint32_t *before = allocate(result.count, sizeof *before);
    for (uint32_t i = 0; i < none; i++) {
        result.list[i] = profile->processes.items[i];
        size_t known = pids.list.count;
        uint32_t pid = keys_add(&pids, &result.list[i].pid, sizeof(int64_t));
        before[i] = pid < known ? last[pid] : none;
        last[pid] = i;
    }
    result.list[none] = (struct process){ABSENT, profile->modules.items[profile->executable].path,
                                         profile->modules.items[NO_MODULE].path,
                                         profile->modules.items[NO_MODULE].path};
    before[none] = none;
    for (uint32_t i = 0, pid; i < profile_tags_count(profile); i++)
        result.of_tags[i] = keys_find(&pids, &profile_tags(profile, i)->pid, sizeof(int64_t), &pid)
                                ? last[pid]
                                : none;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        result.of_sample[i] = program_in(profile, profile_stack(profile, sample->stack), before,
                                         result.of_tags[sample->tags], none);
    }
    free(before);
    free(last);
    keys_free(&pids);
    return result;
}

void processes_free(struct processes *processes)
{
    free(processes->list);
    free(processes->of_sample);
    free(processes->of_tags);
}
