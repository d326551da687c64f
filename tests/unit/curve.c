#include "libmcount/table/curve.h"

#include "tests/unit/suites.h"

#define MS UINT64_C(1000000)

static struct curve curve;

START_TEST(long_curve_keeps_every_spike)
{
    curve = (struct curve){0};
    for (uint64_t i = 1; i <= 100000; i++)
        curve_add(&curve, (struct curve_point){i * MS, i % 10000 == 5000 ? i : i % 7});
    ck_assert_uint_ge(curve.count, CURVE_STEPS / 2);
    uint64_t spike = 5000, time_ns = 0;
    for (const struct curve_step *step = curve.steps; step < curve.steps + curve.count; step++) {
        ck_assert_uint_gt(step->highest.time_ns, time_ns);
        time_ns = step->last.time_ns;
        if (step->highest.size < 7)
            continue;
        ck_assert_uint_eq(step->highest.size, spike);
        ck_assert_uint_eq(step->highest.time_ns, spike * MS);
        spike += 10000;
    }
    ck_assert_uint_eq(spike, 105000);
    ck_assert_uint_eq(curve.steps[curve.count - 1].last.size, 100000 % 7);
}
END_TEST

START_TEST(forgetting_keeps_what_came_later)
{
    curve = (struct curve){0};
    curve_add(&curve, (struct curve_point){1, 5});
    curve_add(&curve, (struct curve_point){MS, 9});
    curve_add(&curve, (struct curve_point){MS + 1, 2});
    curve_forget(&curve, MS);
    ck_assert_uint_eq(curve.count, 1);
    ck_assert_uint_eq(curve.steps[0].highest.size, 2);
}
END_TEST

TCase *curve_tests(void)
{
    TCase *tests = tcase_create("curve");
    tcase_add_test(tests, long_curve_keeps_every_spike);
    tcase_add_test(tests, forgetting_keeps_what_came_later);
    return tests;
}
