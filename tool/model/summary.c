#include "tool/model/summary.h"

#include "tool/base/amount.h"

#include <string.h>

int64_t *summary_calls_by_stack(const struct profile *profile)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    return calls ? profile_stack_weights(profile, calls)
                 : allocate(profile_stack_count(profile), sizeof(int64_t));
}

struct cost *summary_by_group(const struct profile *profile, const struct sample_type *type,
                              const uint32_t *group_of, size_t group_count)
{
    struct cost *costs = allocate(group_count, sizeof *costs);
    uint32_t *last_stack = allocate(group_count, sizeof *last_stack);
    int64_t *weights = profile_stack_weights(profile, type);
    int64_t *calls = summary_calls_by_stack(profile);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        struct cost *leaf = &costs[group_of[stack.frames[0]]];
        amount_add(&leaf->self, weights[s]);
        amount_add(&leaf->calls, calls[s]);
        size_t depth = weights[s] == 0 ? 0 : type->is_arcs ? 1 : stack.depth;
        for (size_t i = 0; i < depth; i++) {
            uint32_t group = group_of[stack.frames[i]];
            if (last_stack[group] != s)
                amount_add(&costs[group].total, weights[s]);
            last_stack[group] = s;
        }
    }
    free(calls);
    free(weights);
    free(last_stack);
    return costs;
}

static void add_edges(struct summary *summary, const struct profile *profile,
                      const struct sample_type *type, const uint32_t *function_of)
{
    struct keys pairs = {0};
    ARRAY(uint32_t) last_stack = {0};
    int64_t *weights = profile_stack_weights(profile, type);
    int64_t *calls = summary_calls_by_stack(profile);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        size_t reach = weights[s] && !type->is_arcs ? stack.depth : weights[s] || calls[s] ? 2 : 0;
        for (size_t i = 1; i < stack.depth && i < reach; i++) {
            uint32_t pair[] = {function_of[stack.frames[i]], function_of[stack.frames[i - 1]]};
            uint32_t number = keys_add(&pairs, pair, sizeof pair);
            if (number >= last_stack.count) {
                ARRAY_ADD(summary->edges, (struct edge){pair[0], pair[1], 0, 0});
                ARRAY_ADD(last_stack, EMPTY_STACK);
            }
            struct edge *edge = &summary->edges.items[number];
            if (last_stack.items[number] != s)
                amount_add(&edge->weight, weights[s]);
            last_stack.items[number] = s;
            if (i == 1)
                amount_add(&edge->calls, calls[s]);
        }
    }
    free(calls);
    free(weights);
    free(last_stack.items);
    keys_free(&pairs);
}

struct summary summary_of(const struct profile *profile, const struct sample_type *type)
{
    uint32_t *function_of = allocate(profile->frames.count, sizeof *function_of);
    for (size_t i = 0; i < profile->frames.count; i++)
        function_of[i] = profile->frames.items[i].function;
    struct summary summary = {
        .functions = summary_by_group(profile, type, function_of, profile->functions.count),
    };
    add_edges(&summary, profile, type, function_of);
    free(function_of);
    return summary;
}

void summary_free(struct summary *summary)
{
    free(summary->functions);
    free(summary->edges.items);
}

bool summary_has_stacks(const struct profile *profile, const struct sample_type *type)
{
    for (size_t i = 0; i < profile->samples.count && !type->is_arcs; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        /* A row such as [unknown] shows that stacks were sampled. A short run may have no other. */
        const struct function *leaf =
            type->values[i] ? profile_function_of(profile, stack.frames[0]) : NULL;
        if (leaf && leaf->kind == FUNCTION_SPECIAL && strcmp(leaf->name, NAME_HIDDEN) != 0)
            return true;
        for (size_t k = 0; type->values[i] && k + 1 < stack.depth; k++)
            if (!profile->frames.items[stack.frames[k]].is_inlined)
                return true;
    }
    return false;
}
