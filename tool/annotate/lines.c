#include "tool/annotate/lines.h"

#include "tool/base/amount.h"

#include <string.h>

enum { MOST_DEPTH = 64 }; /* what is inlined deeper is only in the totals */

/* The function's frame is at `place` in the stack, and those inlined in it begin at `innermost`. */
static struct occurrence occurrence_at(const struct scales *scales, uint32_t number,
                                       size_t innermost, size_t place, int64_t weight,
                                       int64_t calls)
{
    struct stack stack = profile_stack(scales->profile, number);
    int64_t total = scales->type->is_arcs && place > 0 ? 0 : weight;
    struct callee callee = {scales->profile->frames.items[stack.frames[0]].function,
                            scales->is_tail_call[number], innermost == 1 ? calls : 0};
    struct cost cost = {innermost == 0 ? total : 0, total, callee.is_tail_call ? 0 : callee.calls};
    return (struct occurrence){
        number, {stack.frames + innermost, place + 1 - innermost}, cost, callee};
}

void occurrences_visit(const struct scales *scales, uint32_t function,
                       void (*visit)(const struct occurrence *occurrence, void *context),
                       void *context)
{
    const struct profile *profile = scales->profile;
    int64_t *weights = profile_stack_weights(profile, scales->type);
    int64_t *calls = summary_calls_by_stack(profile);
    /* glibc rounds the address of a call, so its line is not known. */
    bool has_sites = !profile_comment(profile, COMMENT_FOREIGN_CALLS);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        for (size_t i = 0, innermost = 0; i < stack.depth; i++) {
            if (i > 0 && !profile->frames.items[stack.frames[i - 1]].is_inlined)
                innermost = i;
            if (profile->frames.items[stack.frames[i]].function != function)
                continue;
            struct occurrence occurrence =
                occurrence_at(scales, s, innermost, i, weights[s], has_sites ? calls[s] : 0);
            if (occurrence.cost.total || occurrence.callee.calls)
                visit(&occurrence, context);
        }
    }
    free(calls);
    free(weights);
}

struct node {
    struct line line;
    uint32_t id, parent;               /* from 1; the function's own lines have the parent 0 */
    uint32_t weighed_for, counted_for; /* the last stacks that added to its total and its calls */
    const char *name;
    bool is_elsewhere; /* than in its function's file */
};

struct builder {
    const struct profile *profile;
    struct keys keys;
    ARRAY(struct node) nodes;
};

static struct node *node_for(struct builder *builder, uint32_t parent, struct line line)
{
    const struct function *function = &builder->profile->functions.items[line.function];
    uint64_t key[] = {parent, line.function, (uintptr_t)line.file, line.number};
    uint32_t place = keys_add(&builder->keys, key, sizeof key);
    while (place >= builder->nodes.count)
        ARRAY_ADD(builder->nodes, (struct node){line, place + 1, parent, EMPTY_STACK, EMPTY_STACK,
                                                function->name, line.file != function->file});
    return &builder->nodes.items[place];
}

static void add_callee(struct line *line, struct callee callee)
{
    size_t i = 0;
    while (i < line->callees.count && (line->callees.items[i].function != callee.function ||
                                       line->callees.items[i].is_tail_call != callee.is_tail_call))
        i++;
    if (i == line->callees.count)
        ARRAY_ADD(line->callees, callee);
    else
        amount_add(&line->callees.items[i].calls, callee.calls);
}

/* Under recursion a stack comes to a line more than once. */
static void add_once(int64_t *sum, int64_t amount, uint32_t *last_stack, uint32_t stack)
{
    if (amount == 0 || *last_stack == stack)
        return;
    amount_add(sum, amount);
    *last_stack = stack;
}

static void add_occurrence(const struct occurrence *occurrence, void *context)
{
    struct builder *builder = context;
    struct stack chain = occurrence->chain;
    for (uint32_t depth = 0, parent = 0; depth < chain.depth && depth < MOST_DEPTH; depth++) {
        const struct frame *frame =
            &builder->profile->frames.items[chain.frames[chain.depth - 1 - depth]];
        struct node *node =
            node_for(builder, parent,
                     (struct line){frame->function, depth, frame->file, .number = frame->line});
        parent = node->id;
        add_once(&node->line.cost.total, occurrence->cost.total, &node->weighed_for,
                 occurrence->stack);
        add_once(&node->line.cost.calls, occurrence->cost.calls, &node->counted_for,
                 occurrence->stack);
        if (depth + 1 == chain.depth)
            amount_add(&node->line.cost.self, occurrence->cost.self);
        if (depth + 1 == chain.depth && occurrence->callee.calls)
            add_callee(&node->line, occurrence->callee);
    }
}

static int in_order(const void *left, const void *right)
{
    const struct node *a = left;
    const struct node *b = right;
    int orders[] = {
        COMPARE(a->parent, b->parent),
        a->name == b->name ? 0 : strcmp(a->name, b->name),
        COMPARE(a->line.function, b->line.function),
        COMPARE(!a->line.number, !b->line.number),
        COMPARE(a->is_elsewhere, b->is_elsewhere),
        a->line.file == b->line.file ? 0 : strcmp(a->line.file, b->line.file),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return COMPARE(a->line.number, b->line.number);
}

static int most_called_first(const void *left, const void *right)
{
    const struct callee *a = left;
    const struct callee *b = right;
    if (a->is_tail_call != b->is_tail_call)
        return COMPARE(a->is_tail_call, b->is_tail_call);
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a->function, b->function);
}

/* `starts` has the place of the first child of each node, among the sorted ones. */
static void list_children(const struct builder *builder, const size_t *starts, uint32_t parent,
                          lines *list)
{
    for (size_t i = starts[parent];
         i < builder->nodes.count && builder->nodes.items[i].parent == parent; i++) {
        const struct node *node = &builder->nodes.items[i];
        sort(node->line.callees.items, node->line.callees.count, sizeof(struct callee),
             most_called_first);
        ARRAY_ADD(*list, node->line);
        list_children(builder, starts, node->id, list);
    }
}

lines lines_of(const struct scales *scales, uint32_t function, uint32_t first, uint32_t last)
{
    const struct profile *profile = scales->profile;
    struct builder builder = {.profile = profile};
    for (uint32_t number = first; number > 0 && number <= last; number++)
        node_for(
            &builder, 0,
            (struct line){function, 0, profile->functions.items[function].file, .number = number});
    occurrences_visit(scales, function, add_occurrence, &builder);
    sort(builder.nodes.items, builder.nodes.count, sizeof(struct node), in_order);
    size_t *starts = allocate(builder.nodes.count + 1, sizeof *starts);
    for (size_t i = builder.nodes.count; i-- > 0;)
        starts[builder.nodes.items[i].parent] = i;
    lines list = {0};
    list_children(&builder, starts, 0, &list);
    free(starts);
    free(builder.nodes.items);
    keys_free(&builder.keys);
    return list;
}

void lines_free(lines *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].callees.items);
    free(list->items);
}
