#include "tool/report/headline.h"

#include "tool/base/amount.h"

#include <string.h>

static char *with_count(char *text, int64_t count, const char *things)
{
    char *longer = format_string("%s, %s %s", text, amount_format_count(count).text, things);
    free(text);
    return longer;
}

static const char *meaning_of(const char *type)
{
    static const char *const meanings[][2] = {
        {"cpu", "of CPU time"},
        {"alloc_space", "allocated"},
        {"inuse_space", "in use"},
        {"alloc_objects", "allocations"},
        {"inuse_objects", "allocations in use"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(type, meanings[i][0]) == 0)
            return meanings[i][1];
    return type;
}

char *headline_of(const struct profile *profile, const struct sample_type *type)
{
    struct keys processes = {0};
    struct keys threads = {0};
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct tags *tags = profile_tags(profile, i);
        int64_t key[] = {tags->pid, tags->rank, tags->tid};
        if (tags->pid != ABSENT)
            keys_add(&processes, key, 2 * sizeof *key);
        if (tags->tid != ABSENT)
            keys_add(&threads, key, sizeof key);
    }
    char *text = format_string("%s %s", amount_format((double)type->total, type->unit).text,
                               meaning_of(type->name));
    const struct sample_type *calls = profile_find_type(profile, "calls");
    if (calls && calls != type && calls->total > 0)
        text = with_count(text, calls->total, calls->total == 1 ? "call" : "calls");
    if (processes.list.count > 1)
        text = with_count(text, (int64_t)processes.list.count, "processes");
    if (threads.list.count > 1 && threads.list.count > processes.list.count)
        text = with_count(text, (int64_t)threads.list.count, "threads");
    keys_free(&processes);
    keys_free(&threads);
    return text;
}

static int64_t weight_rooted_in(const struct profile *profile, const int64_t *weights,
                                const char *name)
{
    int64_t weight = 0;
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        struct stack stack = profile_stack(profile, i);
        const struct function *root = profile_function_of(profile, stack.frames[stack.depth - 1]);
        if (root->kind == FUNCTION_SPECIAL && strcmp(root->name, name) == 0)
            amount_add(&weight, weights[i]);
    }
    return weight;
}

void notes_add_losses(notes *list, const struct profile *profile, const struct sample_type *type)
{
    static const char *const gaps[][2] = {
        {"[discarded]", "the table of stacks was full; raise MCOUNT_STACKS"},
        {"[truncated]", "deeper than MCOUNT_DEPTH, or with no unwind data"},
    };
    for (size_t i = 0; i < profile->losses.count; i++)
        ARRAY_ADD(*list, format_string("not recorded: %s %s",
                                       amount_format_count(profile->losses.items[i].count).text,
                                       profile->losses.items[i].what));
    int64_t *weights = profile_stack_weights(profile, type);
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        int64_t weight = weight_rooted_in(profile, weights, gaps[i][0]);
        if (weight > 0)
            ARRAY_ADD(*list,
                      format_string("%s is %s: %s", amount_format_share(weight, type->total).text,
                                    gaps[i][0], gaps[i][1]));
    }
    free(weights);
}

void notes_free(notes *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
