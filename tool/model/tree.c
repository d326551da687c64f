#include "tool/model/tree.h"

#include "tool/base/amount.h"

#include <string.h>

/* A stack with weight, and its function at the depth to which it has been sorted. */
struct member {
    uint32_t function, stack;
};

/* A node that is still to be visited. Its stacks are neighbours among the members. */
struct branch {
    struct tree_node node;
    const char *name;
    struct member *members;
    size_t count;
};

struct walk {
    const struct profile *profile;
    enum tree_direction direction;
    int64_t *weights;
    ARRAY(struct branch) pending; /* the next is last */
};

static const uint32_t ENDED = UINT32_MAX; /* the function of a stack that is not so deep */

static int by_function(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    return a->function != b->function ? COMPARE(a->function, b->function)
                                      : COMPARE(a->stack, b->stack);
}

static int lightest_first(const void *left, const void *right)
{
    const struct branch *a = left;
    const struct branch *b = right;
    if (a->node.total != b->node.total)
        return COMPARE(a->node.total, b->node.total);
    int order = strcmp(b->name, a->name);
    return order ? order : COMPARE(b->members->stack, a->members->stack);
}

/* The place in a stack, from its leaf, of the frame that is at this depth in the tree. */
static size_t place_at(const struct walk *walk, struct stack stack, size_t depth)
{
    return walk->direction == TREE_BOTTOM_UP ? depth - 1 : stack.depth - depth;
}

static const struct frame *frame_at(const struct walk *walk, uint32_t number, size_t depth)
{
    struct stack stack = profile_stack(walk->profile, number);
    return depth <= stack.depth
               ? &walk->profile->frames.items[stack.frames[place_at(walk, stack, depth)]]
               : NULL;
}

/* Takes the members from `first` on that have its function. */
static struct branch branch_from(const struct walk *walk, struct member *first,
                                 const struct member *end, uint32_t depth)
{
    struct branch branch = {{.function = first->function, .depth = depth, .is_inlined = true},
                            walk->profile->functions.items[first->function].name,
                            first,
                            0};
    for (const struct member *member = first; member < end && member->function == first->function;
         member++, branch.count++) {
        struct stack stack = profile_stack(walk->profile, member->stack);
        size_t place = place_at(walk, stack, depth);
        branch.node.is_inlined &= walk->profile->frames.items[stack.frames[place]].is_inlined;
        amount_add(&branch.node.total, walk->weights[member->stack]);
        amount_add(&branch.node.self, place == 0 ? walk->weights[member->stack] : 0);
    }
    return branch;
}

static void add_children(struct walk *walk, const struct branch *parent)
{
    struct member *end = parent->members + parent->count;
    bool is_mixed = false;
    for (struct member *member = parent->members; member < end; member++) {
        const struct frame *frame = frame_at(walk, member->stack, parent->node.depth + 1);
        member->function = frame ? frame->function : ENDED;
        is_mixed |= member->function != parent->members->function;
    }
    if (is_mixed)
        sort(parent->members, parent->count, sizeof *end, by_function);
    size_t first = walk->pending.count;
    for (struct member *next = parent->members; next < end && next->function != ENDED;) {
        struct branch child = branch_from(walk, next, end, parent->node.depth + 1);
        ARRAY_ADD(walk->pending, child);
        next += child.count;
    }
    if (walk->pending.count > first + 1)
        sort(walk->pending.items + first, walk->pending.count - first, sizeof(struct branch),
             lightest_first);
}

void tree_walk(const struct profile *profile, const struct sample_type *type,
               enum tree_direction direction,
               bool (*visit)(const struct tree_node *node, void *context), void *context)
{
    struct walk walk = {profile, direction, profile_stack_weights(profile, type), {0}};
    struct branch root = {.members = allocate(profile_stack_count(profile), sizeof *root.members)};
    for (uint32_t i = 0; i < profile_stack_count(profile); i++)
        if (walk.weights[i])
            root.members[root.count++].stack = i;
    add_children(&walk, &root);
    while (walk.pending.count > 0) {
        struct branch branch = walk.pending.items[--walk.pending.count];
        if (visit(&branch.node, context))
            add_children(&walk, &branch);
    }
    free(root.members);
    free(walk.pending.items);
    free(walk.weights);
}

static bool add_node(const struct tree_node *node, void *context)
{
    struct tree *tree = context;
    uint32_t number = (uint32_t)tree->nodes.count;
    ARRAY_ADD(tree->nodes, *node);
    struct tree_node *nodes = tree->nodes.items;
    uint32_t parent = number - 1;
    uint32_t *link = &nodes[parent].first_child;
    for (; nodes[parent].depth >= node->depth; parent = nodes[parent].parent)
        link = &nodes[parent].next_sibling;
    *link = number;
    nodes[number].parent = parent;
    return true;
}

struct tree tree_towards(const struct profile *profile, const struct sample_type *type,
                         enum tree_direction direction)
{
    struct tree tree = {0};
    ARRAY_ADD(tree.nodes, (struct tree_node){.total = type->total});
    tree_walk(profile, type, direction, add_node, &tree);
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
