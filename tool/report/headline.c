#include "tool/report/headline.h"

#include "tool/base/amount.h"

#include <string.h>

static char *with_count(char *text, int64_t count, const char *things)
{
    char *longer = format_string("%s, %s %s", text, amount_format_count(count).text, things);
    free(text);
    return longer;
}

char *headline_total(const struct sample_type *type)
{
    static const struct {
        const char *type, *none, *one, *many;
    } phrases[] = {
        {TYPE_CPU, "no CPU time", "of CPU time", "of CPU time"},
        {TYPE_CALLS, "no calls", "call", "calls"},
        {TYPE_ALLOC_SPACE, "nothing allocated", "allocated", "allocated"},
        {TYPE_INUSE_SPACE, "nothing in use", "in use", "in use"},
        {TYPE_ALLOC_OBJECTS, "no allocations", "allocation", "allocations"},
        {TYPE_INUSE_OBJECTS, "no allocations in use", "allocation in use", "allocations in use"},
    };
    const char *meaning = type->name;
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (strcmp(type->name, phrases[i].type) != 0)
            continue;
        if (type->total == 0)
            return copy_string(phrases[i].none);
        meaning = type->total == 1 ? phrases[i].one : phrases[i].many;
    }
    return format_string("%s %s", amount_format((double)type->total, type->unit).text, meaning);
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
    char *text = headline_total(type);
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (calls && calls != type && calls->total > 0)
        text = with_count(text, calls->total, calls->total == 1 ? "call" : "calls");
    if (processes.list.count > 1)
        text = with_count(text, (int64_t)processes.list.count, "processes");
    /* Samples name only the threads that a tick has met, and only so many of those. */
    int64_t thread_count = (int64_t)processes.list.count;
    amount_add(&thread_count, profile->new_threads);
    if (thread_count < (int64_t)threads.list.count)
        thread_count = (int64_t)threads.list.count;
    if (thread_count > 1 && thread_count > (int64_t)processes.list.count)
        text = with_count(text, thread_count, "threads");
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
    bool is_time = amount_seconds_in(type->unit) > 0;
    const struct {
        const char *root, *cause;
        double usual_share; /* which needs no remark */
    } gaps[] = {
        {NAME_DISCARDED, "the table of stacks was full; raise MCOUNT_STACKS", 0},
        {NAME_TRUNCATED, "deeper than MCOUNT_DEPTH, or with no unwind data", 0},
        {NAME_UNKNOWN, "no sample saw it; if the program is short, give it more work",
         is_time ? 0.25 : 1},
    };
    for (size_t i = 0; i < profile->losses.count; i++)
        ARRAY_ADD(*list, format_string("not recorded: %s %s",
                                       amount_format_count(profile->losses.items[i].count).text,
                                       profile->losses.items[i].what));
    int64_t *weights = profile_stack_weights(profile, type);
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        int64_t weight = weight_rooted_in(profile, weights, gaps[i].root);
        if ((double)weight > gaps[i].usual_share * (double)type->total)
            ARRAY_ADD(*list,
                      format_string("%s is %s: %s", amount_format_share(weight, type->total).text,
                                    gaps[i].root, gaps[i].cause));
    }
    free(weights);
}

void notes_free(notes *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
