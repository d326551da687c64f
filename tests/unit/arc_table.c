#include "libmcount/table/arc_table.h"

#include "libmcount/table/arc_list.h"
#include "tests/unit/model.h"

static struct model model;
static struct arc *places[SIDE][SIDE];

/* Returns how many calls found no memory. */
static size_t make_calls(struct arc_table *table, size_t calls)
{
    size_t lost = 0;
    size_t misplaced = 0;
    for (size_t i = 0; i < calls; i++) {
        uint64_t row = random_below(SIDE);
        uint64_t column = random_below(SIDE);
        uintptr_t caller = model_address(&model, row);
        uintptr_t callee = model_address(&model, column);
        struct arc *arc = arc_table_find(table, caller, callee);
        misplaced += arc != places[row][column];
        if (!arc)
            arc = arc_table_add(table, caller, callee);
        places[row][column] = arc;
        if (arc) {
            arc->count++;
            model.counts[row][column]++;
        } else {
            lost++;
        }
    }
    ck_assert_uint_eq(misplaced, 0);
    return lost;
}

static void expect_as_model(struct arc_table *table, bool drains)
{
    arc_table_visit(table, &(struct arc_visitor){model_subtract, &model, drains});
    model_expect_empty(&model);
}

START_TEST(table_agrees_with_the_model)
{
    struct arc_table table = {0};
    model_start(&model, _i);
    ck_assert_uint_eq(make_calls(&table, 100000), 0);
    expect_as_model(&table, false);
}
END_TEST

START_TEST(table_is_empty_once_drained)
{
    struct arc_table table = {0};
    model_start(&model, 0);
    make_calls(&table, 20000);
    expect_as_model(&table, true);
    expect_as_model(&table, false);
}
END_TEST

enum { TABLE_ALLOCATIONS = 15 };

START_TEST(table_survives_each_allocation_failing)
{
    struct arc_table table = {0};
    int for_good = _i % 2;
    model_start(&model, 1);
    pages_fail((size_t)_i / 2 + 1, for_good);
    size_t lost = make_calls(&table, 22000);
    /* After a failure, the table waits for 1000 more arcs before it asks again. */
    ck_assert(for_good ? lost > 1001 : lost == 1001);
    if (!for_good)
        ck_assert_uint_eq(pages_requests(), TABLE_ALLOCATIONS + 1);
    expect_as_model(&table, false);
}
END_TEST

static void add_one(struct arc *arc, void *unused)
{
    (void)unused;
    arc->count++;
}

/* The list needs three allocations. None fails when _i is 0. */
START_TEST(list_gives_back_what_was_added_or_says_that_it_cannot)
{
    static struct arc arcs[3000];
    static struct arc_list list;
    pages_fail((size_t)_i, false);
    for (uint64_t round = 1; round <= 2; round++) {
        for (size_t i = 0; i < COUNT_OF(arcs); i++)
            arc_list_add(&list, &arcs[i]);
        bool was_whole = arc_list_empty(&list, &(struct arc_visitor){.visit = add_one});
        size_t visited = 0;
        for (size_t i = 0; i < COUNT_OF(arcs); i++) {
            visited += arcs[i].count == 1;
            arcs[i].count = 0;
        }
        ck_assert_int_eq(was_whole, _i == 0 || round == 2);
        ck_assert_uint_eq(visited, COUNT_OF(arcs) - !was_whole);
    }
}
END_TEST

TCase *arc_table_tests(void)
{
    TCase *tests = tcase_create("arc_table");
    tcase_add_loop_test(tests, table_agrees_with_the_model, 0, LAYOUTS);
    tcase_add_test(tests, table_is_empty_once_drained);
    tcase_add_loop_test(tests, table_survives_each_allocation_failing, 0, 2 * TABLE_ALLOCATIONS);
    tcase_add_loop_test(tests, list_gives_back_what_was_added_or_says_that_it_cannot, 0, 4);
    return tests;
}
