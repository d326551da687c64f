#include "tool/report/diff_changes.h"

#include "tool/base/amount.h"
#include "tool/report/diff_noise.h"
#include "tool/report/namesakes.h"
#include "tool/report/split_calls.h"

#include <math.h>
#include <string.h>

/* A change is folded away if the largest is this many times its size. */
enum { FOLD_RATIO = 50 };

struct figures {
    int64_t self[SIDES], total[SIDES];
};

/* Caller and callee, as numbers of matches. Its figures are the callee's, under that caller. */
struct link {
    uint32_t caller, callee;
    struct figures figures;
    uint32_t last_stack[SIDES];
};

struct node {
    struct figures figures;
    struct variation variations[SIDES];
    uint32_t last_stack[SIDES];
    const struct link *by_self, *by_total; /* to the callers that account for the most */
    int64_t most_in_a_callee; /* the most of its change in total that is in one callee */
};

struct graph {
    struct node *nodes;
    ARRAY(struct link) links;
    struct keys link_keys;
};

static struct link *link_of(struct graph *graph, uint32_t caller, uint32_t callee)
{
    uint32_t number = keys_add(&graph->link_keys, (uint32_t[]){caller, callee}, 2 * sizeof caller);
    if (number >= graph->links.count)
        ARRAY_ADD(graph->links, (struct link){.caller = caller, .callee = callee});
    return &graph->links.items[number];
}

/* Recursion counts once. In a stack, direct recursion is skipped to find the real caller. An arc
 * has only one caller, so there a function may be its own. */
static void add_stack(struct graph *graph, const struct diff *diff, enum side side, uint32_t number,
                      int64_t weight)
{
    const struct profile *profile = diff->profiles[side];
    struct stack stack = profile_stack(profile, number);
    bool is_arc = diff->types[side]->is_arcs;
    bool is_at_leaf = true;
    uint32_t callee = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        uint32_t function =
            diff->matching.numbers[side][profile->frames.items[stack.frames[i]].function];
        if (i > 0 && (is_arc || function != callee)) {
            struct link *link = link_of(graph, function, callee);
            amount_add(&link->figures.self[side], is_at_leaf ? weight : 0);
            amount_add(&link->figures.total[side], link->last_stack[side] != number ? weight : 0);
            link->last_stack[side] = number;
            is_at_leaf = false;
            if (is_arc)
                return;
        }
        struct node *node = &graph->nodes[callee = function];
        amount_add(&node->figures.self[side], i == 0 ? weight : 0);
        amount_add(&node->figures.total[side], node->last_stack[side] != number ? weight : 0);
        node->last_stack[side] = number;
    }
}

/* The growth of `part`, counted as positive if it goes the way that `whole` does. */
static int64_t growth_along(const int64_t part[SIDES], const int64_t whole[SIDES])
{
    return growth_of(part) * COMPARE(growth_of(whole), 0);
}

static void find_callers(struct graph *graph)
{
    for (size_t i = 0; i < graph->links.count; i++) {
        const struct link *link = &graph->links.items[i];
        struct node *callee = &graph->nodes[link->callee];
        struct node *caller = &graph->nodes[link->caller];
        const struct figures *whole = &callee->figures;
        if (growth_along(link->figures.self, whole->self) >
            (callee->by_self ? growth_along(callee->by_self->figures.self, whole->self) : 0))
            callee->by_self = link;
        if (growth_along(link->figures.total, whole->total) >
            (callee->by_total ? growth_along(callee->by_total->figures.total, whole->total) : 0))
            callee->by_total = link;
        int64_t in_callee = growth_along(link->figures.total, caller->figures.total);
        caller->most_in_a_callee = MAX(caller->most_in_a_callee, in_callee);
    }
}

/* The node after those of the matches is the whole profile. */
static void average_runs(struct graph *graph, const struct diff *diff, enum side side)
{
    size_t count = diff->matching.list.count;
    struct variation *variations =
        runs_variations(diff->profiles[side], diff->types[side], diff->matching.numbers[side],
                        count, diff->wholes[side].deviations);
    for (size_t i = 0; i <= count; i++)
        graph->nodes[i].variations[side] = variations[i];
    free(variations);
    runs_average(diff->profiles[side]);
}

static struct graph graph_of(const struct diff *diff)
{
    struct graph graph = {.nodes = allocate(diff->matching.list.count + 1, sizeof *graph.nodes)};
    for (enum side side = OLD; side < SIDES; side++) {
        average_runs(&graph, diff, side);
        int64_t *weights = profile_stack_weights(diff->profiles[side], diff->types[side]);
        for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(diff->profiles[side]); i++)
            if (weights[i] > 0)
                add_stack(&graph, diff, side, i, weights[i]);
        free(weights);
    }
    keys_free(&graph.link_keys);
    find_callers(&graph);
    return graph;
}

/* The limit is rounded to millionths of a percent, so that growth of exactly the limit passes. */
static bool exceeds(const struct diff *diff, int64_t growth, double limit)
{
    return limit >= 0 &&
           (long double)growth * 1e8L > roundl(limit * 1e6L) * (long double)diff->all.self[OLD];
}

static void judge(const struct diff *diff, struct change *change, double margin, double limit)
{
    int64_t growth = growth_of(change->self);
    if (!exceeds(diff, growth, limit))
        return;
    change->is_over = (double)growth > margin;
    change->is_doubtful = !change->is_over;
}

static bool stands_out(const struct diff *diff, const int64_t weights[SIDES], double old_variance,
                       double new_variance, int64_t least)
{
    int64_t size = llabs(growth_of(weights));
    return size >= least &&
           (double)size >
               diff_margin_of_runs(diff, weights, (double[]){old_variance, new_variance});
}

static int largest_first(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = COMPARE(llabs(growth_of(b->self)), llabs(growth_of(a->self)));
    order = order ? order : COMPARE(llabs(growth_of(b->total)), llabs(growth_of(a->total)));
    return order ? order : strcmp(a->display_name, b->display_name);
}

static void add_change(struct diff *diff, const struct node *node, size_t number,
                       const struct namesake *names, int64_t least)
{
    const struct namesake *own = &names[number];
    const struct variation *varies = node->variations;
    struct change change = {.match = &diff->matching.list.items[number],
                            .display_name = keys_intern(&diff->display_names, own->display_name)};
    memcpy(change.self, node->figures.self, sizeof change.self);
    memcpy(change.total, node->figures.total, sizeof change.total);
    if (own->function->kind != FUNCTION_SPECIAL)
        judge(diff, &change, diff_margin_of_function(diff, change.self, varies),
              diff->limits.function);
    bool in_self = change.is_over || change.is_doubtful ||
                   stands_out(diff, change.self, varies[OLD].self, varies[NEW].self, least);
    bool in_total = stands_out(diff, change.total, varies[OLD].total, varies[NEW].total, least);
    bool is_from_one_callee =
        (double)node->most_in_a_callee >= 0.8 * (double)llabs(growth_of(change.total));
    change.is_notable = in_self || (in_total && !is_from_one_callee);

    const struct link *link = in_self || !node->by_total ? node->by_self : node->by_total;
    change.caller = link ? names[link->caller].function->name : "";
    change.caller_display_name =
        keys_intern(&diff->display_names, link ? names[link->caller].display_name : "");
    diff->over_count += change.is_over;
    ARRAY_ADD(diff->list, change);
}

void diff_find_changes(struct diff *diff)
{
    diff->matching = matching_of(diff->profiles, diff->types);
    split_calls_count_once(diff->profiles, &diff->matching);
    size_t count = diff->matching.list.count;
    struct graph graph = graph_of(diff);
    const struct variation *varies = graph.nodes[count].variations;
    diff->all = diff_of_totals(diff->types);
    judge(diff, &diff->all,
          diff_margin_of_runs(diff, diff->all.self, (double[]){varies[OLD].self, varies[NEW].self}),
          diff->limits.total);

    struct namesake *names = allocate(count, sizeof *names);
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        const struct match *match = &diff->matching.list.items[i];
        names[i] = (struct namesake){.function = &match->function, .module = match->module};
        largest = MAX(largest, llabs(growth_of(graph.nodes[i].figures.self)));
    }
    namesakes_distinguish(names, count, false);
    for (size_t i = 0; i < count; i++)
        if (growth_of(graph.nodes[i].figures.self) || growth_of(graph.nodes[i].figures.total))
            add_change(diff, &graph.nodes[i], i, names, largest / FOLD_RATIO);
    sort(diff->list.items, diff->list.count, sizeof(struct change), largest_first);
    free(graph.links.items);
    free(graph.nodes);
    namesakes_free(names, count);
}
