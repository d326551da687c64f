#include "tool/base/duration.h"
#include "tests/unit/tool/suites.h"
#include "tool/base/memory.h"

#include <string.h>

START_TEST(durations_as_people_type_them)
{
    static const struct {
        const char *typed;
        int64_t ns;
    } cases[] = {
        {"80ms", 80000000},
        {" 80 MS\r\n", 80000000},
        {".5s", 500000000},
        {"250µs", 250000},
        {"250 μs", 250000},
        {"2 Seconds", 2000000000},
        {"1m30s", 90000000000},
        {"1h 1ns", 3600000000001},
        {"0", 0},
        {"3 mins", 180000000000},
        {"99999999999999h", 1000000000000000000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t ns = -1;
        ck_assert_msg(duration_read(cases[i].typed, &ns, &(struct error){""}), "%s",
                      cases[i].typed);
        ck_assert_int_eq(ns, cases[i].ns);
    }
}

START_TEST(bad_durations_name_their_cause)
{
    static const char *const cases[][2] = {
        {"80", "no unit"},     {"1m30", "no unit"}, {"1,5s", "point"},      {"", "expected"},
        {"-1s", "expected"},   {"ms", "expected"},  {"1.2.3s", "expected"}, {"5 days", "expected"},
        {"1e3ms", "expected"}, {"1 2s", "no unit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        ck_assert_msg(!duration_read(cases[i][0], &(int64_t){0}, &error), "%s", cases[i][0]);
        ck_assert_msg(strstr(error.cause, cases[i][1]), "%s: %s", cases[i][0], error.cause);
    }
}

START_TEST(ranges)
{
    static const struct {
        const char *typed;
        int64_t from, to;
    } cases[] = {
        {"1-2", 1000000000, 2000000000},       {"100-200ms", 100000000, 200000000},
        {"500ms – 2s", 500000000, 2000000000}, {"-1s", 0, 1000000000},
        {"1s-", 1000000000, INT64_MAX},        {"1..2", 1000000000, 2000000000},
        {"1s TO 2s", 1000000000, 2000000000},
    };
    int64_t from;
    int64_t to;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(duration_read_range(cases[i].typed, &from, &to, &(struct error){""}), "%s",
                      cases[i].typed);
        ck_assert_int_eq(from, cases[i].from);
        ck_assert_int_eq(to, cases[i].to);
    }
    ck_assert(!duration_read_range("1s", &from, &to, &(struct error){""}));
    ck_assert(!duration_read_range("1-2-3", &from, &to, &(struct error){""}));
}

TCase *duration_tests(void)
{
    TCase *tests = tcase_create("duration");
    tcase_add_test(tests, durations_as_people_type_them);
    tcase_add_test(tests, bad_durations_name_their_cause);
    tcase_add_test(tests, ranges);
    return tests;
}
