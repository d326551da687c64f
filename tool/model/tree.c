#include "tool/model/tree.h"

#include "tool/base/amount.h"

#include <string.h>

struct rank {
    int64_t total;
    const char *name;
    uint32_t node;
};

static int lightest_first(const void *left, const void *right)
{
    const struct rank *a = left;
    const struct rank *b = right;
    if (a->total != b->total)
        return COMPARE(a->total, b->total);
    int order = strcmp(b->name, a->name);
    return order ? order : COMPARE(b->node, a->node);
}

static void link_children(struct tree *tree, const struct profile *profile)
{
    struct tree_node *nodes = tree->nodes.items;
    size_t count = tree->nodes.count - 1;
    struct rank *ranks = allocate(count, sizeof *ranks);
    for (uint32_t i = 1; i <= count; i++)
        ranks[i - 1] =
            (struct rank){nodes[i].total, profile->functions.items[nodes[i].function].name, i};
    sort(ranks, count, sizeof *ranks, lightest_first);
    for (size_t i = 0; i < count; i++) {
        struct tree_node *node = &nodes[ranks[i].node];
        node->next_sibling = nodes[node->parent].first_child;
        nodes[node->parent].first_child = ranks[i].node;
    }
    free(ranks);
}

struct tree tree_of(const struct profile *profile, const struct sample_type *type)
{
    struct tree tree = {0};
    struct keys steps = {0};
    ARRAY_ADD(tree.nodes, (struct tree_node){.total = type->total});
    int64_t *weights = profile_stack_weights(profile, type);
    for (uint32_t s = 0; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        uint32_t node = TREE_ROOT;
        for (size_t i = stack.depth; weights[s] && i-- > 0;) {
            uint32_t step[] = {node, profile->frames.items[stack.frames[i]].function};
            node = keys_add(&steps, step, sizeof step) + 1;
            if (node == tree.nodes.count)
                ARRAY_ADD(tree.nodes, (struct tree_node){.function = step[1],
                                                         .parent = step[0],
                                                         .depth = (uint32_t)(stack.depth - i)});
            amount_add(&tree.nodes.items[node].total, weights[s]);
        }
        amount_add(&tree.nodes.items[node].self, weights[s]);
    }
    free(weights);
    keys_free(&steps);
    link_children(&tree, profile);
    return tree;
}

uint32_t tree_next(const struct tree *tree, uint32_t node, bool descend)
{
    const struct tree_node *nodes = tree->nodes.items;
    if (descend && nodes[node].first_child != TREE_ROOT)
        return nodes[node].first_child;
    while (node != TREE_ROOT && nodes[node].next_sibling == TREE_ROOT)
        node = nodes[node].parent;
    return nodes[node].next_sibling;
}
