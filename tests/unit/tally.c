#include "libmcount/table/tally.h"

#include "tests/unit/model.h"

static struct model model;
static struct tally tally;

/* Returns how many were refused. */
static size_t add_counts(size_t times, uint64_t side)
{
    size_t refused = 0;
    for (size_t i = 0; i < times; i++) {
        uintptr_t from = model_address(&model, random_below(side));
        uintptr_t to = model_address(&model, random_below(side));
        uint64_t count = 1 + random_below(UINT64_C(1) << 36);
        if (tally_add(&tally, from, to, count))
            *model_count(&model, from, to) += count;
        else
            refused++;
    }
    return refused;
}

static void expect_sorted_as_model(void)
{
    size_t out_of_order = 0;
    tally_sort(&tally);
    for (size_t i = 0; i < tally.length; i++) {
        const struct gmon_count *entry = &tally.entries[i];
        *model_count(&model, entry->from, entry->to) -= entry->count;
        out_of_order += i > 0 && (entry[-1].to > entry->to ||
                                  (entry[-1].to == entry->to && entry[-1].from >= entry->from));
    }
    ck_assert_uint_eq(out_of_order, 0);
    model_expect_empty(&model);
}

START_TEST(tally_agrees_with_the_model)
{
    static const uint64_t sides[] = {1, 2, 7, 60, SIDE};
    model_start(&model, _i);
    ck_assert_uint_eq(add_counts(400000, sides[_i]), 0);
    ck_assert_uint_le(tally.capacity, 128 << 10);
    expect_sorted_as_model();
}
END_TEST

START_TEST(tally_grows_with_distinct_pairs)
{
    enum { PAIRS = 300000 };
    for (uintptr_t i = 0; i < 2 * PAIRS; i++)
        tally_add(&tally, 0, i * 7919 % PAIRS, 1);
    tally_sort(&tally);
    ck_assert_uint_eq(tally.length, PAIRS);
    size_t wrong = 0;
    for (size_t i = 0; i < PAIRS; i++)
        wrong += tally.entries[i].to != i || tally.entries[i].count != 2;
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(cleared_tally_starts_over)
{
    model_start(&model, 0);
    add_counts(1000, 20);
    expect_sorted_as_model();
    tally_clear(&tally);
    add_counts(5, 20);
    expect_sorted_as_model();
}
END_TEST

START_TEST(tally_survives_each_allocation_failing)
{
    model_start(&model, 0);
    pages_fail((size_t)_i + 1, true);
    size_t refused = add_counts(60000, SIDE);
    ck_assert_uint_gt(pages_requests(), (size_t)_i);
    ck_assert_uint_gt(refused, 0);
    expect_sorted_as_model();
}
END_TEST

TCase *tally_tests(void)
{
    TCase *tests = tcase_create("tally");
    tcase_add_loop_test(tests, tally_agrees_with_the_model, 0, LAYOUTS);
    tcase_add_test(tests, tally_grows_with_distinct_pairs);
    tcase_add_test(tests, cleared_tally_starts_over);
    tcase_add_loop_test(tests, tally_survives_each_allocation_failing, 0, 2);
    return tests;
}
