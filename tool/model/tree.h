/* The call tree: a profile's stacks, by function, joined from one of their ends. It may be tens of
 * thousands of nodes deep, so walk it with what is here and not by recursion. */
#ifndef TOOL_MODEL_TREE_H
#define TOOL_MODEL_TREE_H

#include "tool/model/profile.h"

enum { TREE_ROOT = 0 }; /* stands for the whole profile, and in a link for "none" */

/* From the bottom, the first level has the leaves, and a node's children are its callers. */
enum tree_direction { TREE_TOP_DOWN, TREE_BOTTOM_UP };

struct tree_node {
    uint32_t function;                          /* not set in the root */
    uint32_t parent, first_child, next_sibling; /* siblings come heaviest first, then by name */
    uint32_t depth;                             /* 0 in the root */
    bool is_inlined;                            /* in every stack that passes through */
    int64_t self, total; /* of the stacks whose leaf it is, and of all that pass through */
};

struct tree {
    ARRAY(struct tree_node) nodes; /* a parent comes before its children; free(nodes.items) */
};

/* Has a node for each path with weight in `type`. */
struct tree tree_towards(const struct profile *profile, const struct sample_type *type,
                         enum tree_direction direction);

static inline struct tree tree_of(const struct profile *profile, const struct sample_type *type)
{
    return tree_towards(profile, type, TREE_TOP_DOWN);
}

/* The node after `node` when parents come before children, or TREE_ROOT at the end. Without
 * `descend`, the nodes under `node` are passed over. */
uint32_t tree_next(const struct tree *tree, uint32_t node, bool descend);

/* Shows `visit` the same nodes in that order, without the root and without links. If it returns
 * false, the nodes under that one are passed over. The tree is never in memory. */
void tree_walk(const struct profile *profile, const struct sample_type *type,
               enum tree_direction direction,
               bool (*visit)(const struct tree_node *node, void *context), void *context);

#endif
