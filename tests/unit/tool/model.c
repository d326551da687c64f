#include "tests/unit/tool/suites.h"
#include "tool/model/build.h"
#include "tool/model/summary.h"
#include "tool/model/tree.h"

enum { SEEDS = 20, ANY = -1 };

/* The weight of the samples that have `callee` below `caller`, at the leaf or anywhere. */
static int64_t weight_of(const struct profile *profile, size_t type, int64_t caller,
                         uint32_t callee, bool is_leaf)
{
    int64_t weight = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        const struct frame *frames = profile->frames.items;
        bool has = false;
        for (size_t k = 0; k < stack.depth && (k == 0 || !is_leaf); k++)
            has |= frames[stack.frames[k]].function == callee &&
                   (caller == ANY ||
                    (k + 1 < stack.depth && frames[stack.frames[k + 1]].function == caller));
        weight += has ? profile->types.items[type].values[i] : 0;
    }
    return weight;
}

static struct edge edge_between(const struct summary *summary, uint32_t caller, uint32_t callee)
{
    for (size_t i = 0; i < summary->edges.count; i++)
        if (summary->edges.items[i].caller == caller && summary->edges.items[i].callee == callee)
            return summary->edges.items[i];
    return (struct edge){0};
}

START_TEST(summary_agrees_with_counting)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile *profile = random_profile(seed);
        struct summary summary = summary_of(profile, &profile->types.items[0]);
        for (uint32_t f = 0; f < profile->functions.count; f++) {
            ck_assert_int_eq(summary.functions[f].self, weight_of(profile, 0, ANY, f, true));
            ck_assert_int_eq(summary.functions[f].total, weight_of(profile, 0, ANY, f, false));
            ck_assert_int_eq(summary.functions[f].calls, weight_of(profile, 1, ANY, f, true));
            for (uint32_t caller = 0; caller < profile->functions.count; caller++) {
                struct edge edge = edge_between(&summary, caller, f);
                ck_assert_int_eq(edge.weight, weight_of(profile, 0, caller, f, false));
                ck_assert_int_eq(edge.calls, weight_of(profile, 1, caller, f, true));
            }
        }
        summary_free(&summary);
        profile_free(profile);
    }
}

START_TEST(tree_adds_up_and_is_in_order)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile *profile = random_profile(seed);
        struct tree tree = tree_of(profile, &profile->types.items[0]);
        const struct tree_node *nodes = tree.nodes.items;
        size_t visited = 0;
        uint32_t node = TREE_ROOT;
        do {
            int64_t sum = nodes[node].self;
            int64_t previous = INT64_MAX;
            for (uint32_t child = nodes[node].first_child; child;
                 child = nodes[child].next_sibling) {
                ck_assert_int_le(nodes[child].total, previous);
                ck_assert_uint_eq(nodes[child].depth, nodes[node].depth + 1);
                sum += previous = nodes[child].total;
            }
            ck_assert_int_eq(sum, nodes[node].total);
            visited++;
        } while ((node = tree_next(&tree, node, true)) != TREE_ROOT);
        ck_assert_uint_eq(visited, tree.nodes.count);
        free(tree.nodes.items);
        profile_free(profile);
    }
}

START_TEST(recordings_overlap_or_add_up)
{
    struct profile *profile = profile_new();
    profile_add_recording(profile, 110, 50);
    profile_add_recording(profile, 100, 50);
    ck_assert_int_eq(profile->start_ns, 100);
    ck_assert_int_eq(profile->duration_ns, 60);
    profile_add_recording(profile, 9000, 7);
    ck_assert_int_eq(profile->duration_ns, 67);
    profile_add_recording(profile, 5000, 3);
    profile_add_recording(profile, 50, 10);
    ck_assert_int_eq(profile->duration_ns, 80);
    ck_assert_uint_eq(profile->recordings.count, 4);
    profile_add_recording(profile, 150, 4851);
    ck_assert_int_eq(profile->duration_ns, 10 + 4903 + 7);
    ck_assert_uint_eq(profile->recordings.count, 3);
    ck_assert_int_eq(profile->start_ns, 50);
    profile_free(profile);
}

TCase *model_tests(void)
{
    TCase *tests = tcase_create("model");
    tcase_add_test(tests, summary_agrees_with_counting);
    tcase_add_test(tests, tree_adds_up_and_is_in_order);
    tcase_add_test(tests, recordings_overlap_or_add_up);
    return tests;
}
