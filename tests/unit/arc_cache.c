#include "libmcount/table/arc_cache.h"

#include "tests/unit/model.h"

static struct model model;
static struct arc_cache cache;
static struct hook_view view;

/* The hit path, as abi/hook.h gives it. */
static struct arc *hit(uintptr_t caller, uintptr_t callee)
{
    uintptr_t offset = (caller * HOOK_MULTIPLIER + callee) & view.mask;
    for (uintptr_t way = 0; offset != 0 && way <= HOOK_GRANULE; way += HOOK_GRANULE) {
        struct arc *arc = (void *)((char *)view.slots + 2 * (offset ^ way));
        if (arc->caller == caller && (uintptr_t)arc->key == callee)
            return arc;
    }
    return NULL;
}

/* Calls within a square of this side, and returns how many were hits. */
static size_t make_calls(size_t calls, uint64_t side)
{
    size_t hits = 0;
    for (size_t i = 0; i < calls; i++) {
        uintptr_t caller = model_address(&model, random_below(side));
        uintptr_t callee = model_address(&model, random_below(side));
        struct arc *arc = hit(caller, callee);
        hits += arc != NULL;
        if (!arc && arc_cache_needs_review(&cache))
            arc_cache_review(&cache);
        arc_cache_show(&cache, &view);
        if (!arc && (arc = arc_cache_intern(&cache, caller, callee)))
            arc_cache_open(&cache, arc);
        if (arc) {
            arc->count++;
            ++*model_count(&model, caller, callee);
        } else {
            arc_cache_add_miss(&cache);
        }
    }
    return hits;
}

static void expect_as_model(void)
{
    arc_cache_visit(&cache, &(struct arc_visitor){model_subtract, &model, false});
    model_expect_empty(&model);
}

START_TEST(cache_agrees_with_the_model)
{
    model_start(&model, _i);
    make_calls(200000, SIDE);
    expect_as_model();
}
END_TEST

START_TEST(cache_grows_until_calls_hit)
{
    model_start(&model, _i + 1);
    make_calls(1000000, 40);
    ck_assert_uint_ge(make_calls(10000, 40), 9900);
}
END_TEST

START_TEST(cache_stays_small_for_few_arcs)
{
    model_start(&model, _i);
    make_calls(100000, 4);
    ck_assert_uint_le(cache.generations, 3);
}
END_TEST

START_TEST(closed_arcs_miss_and_keep_their_counts)
{
    model_start(&model, 1);
    for (int round = 0; round < 3; round++) {
        ck_assert_uint_gt(make_calls(100000, 60), 0);
        arc_cache_close(&cache);
        size_t hits = 0;
        for (uint64_t row = 0; row < 60; row++)
            for (uint64_t column = 0; column < 60; column++)
                hits += hit(model_address(&model, row), model_address(&model, column)) != NULL;
        ck_assert_uint_eq(hits, 0);
    }
    expect_as_model();
}
END_TEST

START_TEST(cache_survives_each_allocation_failing)
{
    model_start(&model, 1);
    pages_fail((size_t)_i / 2 + 1, _i % 2);
    make_calls(500000, SIDE);
    ck_assert_uint_gt(pages_requests(), (size_t)_i / 2);
    ck_assert_uint_eq(cache.generations, _i % 2 ? (size_t)_i / 2 : pages_requests() - 1);
    expect_as_model();
}
END_TEST

TCase *arc_cache_tests(void)
{
    TCase *tests = tcase_create("arc_cache");
    tcase_add_loop_test(tests, cache_agrees_with_the_model, 0, LAYOUTS);
    tcase_add_loop_test(tests, cache_grows_until_calls_hit, 0, 2);
    tcase_add_loop_test(tests, cache_stays_small_for_few_arcs, 0, LAYOUTS);
    tcase_add_test(tests, closed_arcs_miss_and_keep_their_counts);
    tcase_add_loop_test(tests, cache_survives_each_allocation_failing, 0,
                        2 * ARC_CACHE_GENERATIONS);
    return tests;
}
