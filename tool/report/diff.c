#include "tool/report/diff.h"

#include "tool/base/amount.h"
#include "tool/model/sampling.h"
#include "tool/report/namesakes.h"

#include <math.h>
#include <string.h>

/* However long the run, a function's time varies against that of the rest, above all when it shares
 * caches with other programs. This relative standard deviation comes from bench/gate. */
static const double MACHINE_NOISE = 0.13;

enum { MOST_INDEPENDENT_RUNS = 4 };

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
    double self_spread[SIDES], total_spread[SIDES];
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
        uint32_t function = diff->numbers[side][profile->frames.items[stack.frames[i]].function];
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

static struct graph graph_of(const struct diff *diff)
{
    struct graph graph = {.nodes = allocate(diff->functions.count, sizeof *graph.nodes)};
    for (enum side side = OLD; side < SIDES; side++) {
        int64_t *weights = profile_stack_weights(diff->profiles[side], diff->types[side]);
        for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(diff->profiles[side]); i++)
            if (weights[i] > 0)
                add_stack(&graph, diff, side, i, weights[i]);
        free(weights);
        for (size_t i = 0; i < diff->functions.count; i++)
            graph.nodes[i].figures.self[side] = diff->functions.items[i].weights[side];
        for (size_t i = 0; i < diff->types[side]->spreads.count; i++) {
            struct spread spread = diff->types[side]->spreads.items[i];
            if (spread.total > 0) {
                graph.nodes[diff->numbers[side][i]].self_spread[side] += spread.self;
                graph.nodes[diff->numbers[side][i]].total_spread[side] += spread.total;
            }
        }
    }
    keys_free(&graph.link_keys);
    find_callers(&graph);
    return graph;
}

double diff_margin(const struct diff *diff, const int64_t weights[SIDES])
{
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++)
        variance += sampling_variance(diff->profiles[side], diff->types[side], weights[side]);
    return DIFF_DEVIATIONS * sqrt(variance);
}

/* The variance of the mean of a side's runs, beyond what sampling explains. Consecutive runs share
 * the state of the machine, so at most MOST_INDEPENDENT_RUNS count. The last factor allows for the
 * spread of a few runs being too low by chance. */
static double variance_between_runs(const struct diff *diff, enum side side, int64_t weight,
                                    double spread)
{
    double runs = (double)diff->profiles[side]->averaged;
    if (runs < 2)
        return 0;
    double by_sampling = runs * sampling_variance(diff->profiles[side], diff->types[side], weight);
    return fmax(0, spread - by_sampling) / fmin(runs, MOST_INDEPENDENT_RUNS) *
           pow(1 + 2 / (runs - 1), 2);
}

/* A single run is taken to vary as each of the other side's runs does. */
static double margin_with_spread(const struct diff *diff, const int64_t weights[SIDES],
                                 const double spreads[SIDES])
{
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        double alike =
            diff->profiles[SIDES - 1 - side]->averaged
                ? 1
                : 1 + fmin((double)diff->profiles[side]->averaged, MOST_INDEPENDENT_RUNS);
        variance += alike * variance_between_runs(diff, side, weights[side], spreads[side]);
    }
    return hypot(diff_margin(diff, weights), DIFF_DEVIATIONS * sqrt(variance));
}

static double gate_margin(const struct diff *diff, const int64_t weights[SIDES],
                          const double spreads[SIDES])
{
    if (diff_is_per_run(diff))
        return margin_with_spread(diff, weights, spreads);
    double sampling = diff_margin(diff, weights);
    double old = (double)weights[OLD];
    double against_rest = old * (1 - old / fmax(1, (double)diff->all.self[OLD]));
    return sampling > 0 ? hypot(sampling, DIFF_DEVIATIONS * MACHINE_NOISE * against_rest) : 0;
}

/* The limit is rounded to millionths of a percent, so that growth of exactly the limit passes. */
static bool exceeds(const struct diff *diff, int64_t growth, double limit)
{
    return limit >= 0 &&
           (long double)growth * 1e8L > roundl(limit * 1e6L) * (long double)diff->all.self[OLD];
}

static void judge(const struct diff *diff, struct change *change, const double spreads[SIDES],
                  double limit)
{
    int64_t growth = growth_of(change->self);
    if (!exceeds(diff, growth, limit))
        return;
    change->is_over = (double)growth > gate_margin(diff, change->self, spreads);
    change->is_doubtful = !change->is_over;
}

static bool stands_out(const struct diff *diff, const int64_t weights[SIDES],
                       const double spreads[SIDES], int64_t least)
{
    int64_t size = llabs(growth_of(weights));
    return size >= least && (double)size > margin_with_spread(diff, weights, spreads);
}

static int largest_first(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = COMPARE(llabs(growth_of(b->self)), llabs(growth_of(a->self)));
    order = order ? order : COMPARE(llabs(growth_of(b->total)), llabs(growth_of(a->total)));
    return order ? order : strcmp(a->display_name, b->display_name);
}

static void add_change(struct diff *diff, const struct node *node, const struct namesake *own,
                       const struct namesake *names, int64_t least)
{
    struct change change = {.function = own->function,
                            .module = own->module,
                            .display_name = keys_intern(&diff->display_names, own->display_name)};
    memcpy(change.self, node->figures.self, sizeof change.self);
    memcpy(change.total, node->figures.total, sizeof change.total);
    if (own->function->kind != FUNCTION_SPECIAL)
        judge(diff, &change, node->self_spread, diff->limits.function);
    bool in_self = change.is_over || change.is_doubtful ||
                   stands_out(diff, change.self, node->self_spread, least);
    bool in_total = stands_out(diff, change.total, node->total_spread, least);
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

void diff_find(struct diff *diff)
{
    diff->all = (struct change){.display_name = "[all]", .caller_display_name = ""};
    for (enum side side = OLD; side < SIDES; side++)
        diff->all.self[side] = diff->all.total[side] = diff->types[side]->total;
    judge(diff, &diff->all,
          (double[]){diff->types[OLD]->total_spread, diff->types[NEW]->total_spread},
          diff->limits.total);

    matches found = matching_functions(diff->profiles, diff->types, diff->numbers);
    diff->functions = found;
    struct namesake *names = allocate(found.count, sizeof *names);
    int64_t largest = 0;
    for (size_t i = 0; i < found.count; i++) {
        names[i] =
            (struct namesake){.function = found.items[i].function, .module = found.items[i].module};
        largest = MAX(largest, llabs(growth_of(found.items[i].weights)));
    }
    namesakes_distinguish(names, found.count, false);

    struct graph graph = graph_of(diff);
    for (size_t i = 0; i < found.count; i++)
        if (growth_of(graph.nodes[i].figures.self) || growth_of(graph.nodes[i].figures.total))
            add_change(diff, &graph.nodes[i], &names[i], names, largest / FOLD_RATIO);
    sort(diff->list.items, diff->list.count, sizeof(struct change), largest_first);
    free(graph.links.items);
    free(graph.nodes);
    namesakes_free(names, found.count);
}

void diff_free(struct diff *diff)
{
    free(diff->list.items);
    free(diff->numbers[OLD]);
    free(diff->numbers[NEW]);
    free(diff->functions.items);
    keys_free(&diff->display_names);
}
