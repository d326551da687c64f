/* Simulated threads, which are looked at as entry/watcher.c does it. */
#include "libmcount/table/wait_account.h"
#include "tests/unit/suites.h"

enum { PACE = 4000, SLACK = 16 * PACE, LENGTH = 60000000 };

/* Each round runs, waits in one place, and then waits in another. */
static const struct rhythm {
    uint64_t run, waits[2];
} rhythms[] = {
    {20000, {1000, 9000}},    /* a short wait just before a long one */
    {3000, {500, 500}},       /* in step with the looks */
    {10, {100, 300}},         /* many short ones */
    {1000, {900000, 299000}}, /* few long ones */
};

START_TEST(each_wait_gets_its_share)
{
    const struct rhythm *rhythm = &rhythms[_i];
    uint64_t round = rhythm->run + rhythm->waits[0] + rhythm->waits[1];
    uint64_t given[2] = {0, 0};
    random_seed(1);
    struct wait_account account = {0};
    int place = 0;
    for (uint64_t now = 0; now < LENGTH;) {
        now += PACE / 2 + random_below(PACE);
        uint64_t phase = now % round;
        bool is_second = phase >= rhythm->run + rhythm->waits[0];
        uint64_t cpu = now / round * (rhythm->run + 1) + is_second;
        wait_account_read(&account, now, cpu + (phase < rhythm->run ? phase : rhythm->run), true);
        if (!account.is_waiting && phase >= rhythm->run) {
            given[place] += account.pending_ns;
            account.pending_ns = 0;
            place = is_second;
            wait_account_begin_wait(&account, SLACK);
        }
        account.unseen_ns = 0;
    }
    given[place] += account.pending_ns;
    for (int i = 0; i < 2; i++)
        ck_assert_double_eq_tol(
            (double)given[i] * (double)round / (double)rhythm->waits[i] / LENGTH, 1, 0.1);
    ck_assert_int_eq((int64_t)(given[0] + given[1]) + account.balance_ns,
                     (int64_t)(account.clock_ns - account.cpu_ns));
}
END_TEST

START_TEST(a_pause_is_not_counted)
{
    struct wait_account account = {0};
    wait_account_read(&account, 100, 10, true);
    wait_account_read(&account, 1000, 500, false);
    wait_account_read(&account, 1100, 530, true);
    ck_assert_uint_eq(wait_account_take_excess(&account, 60), 100);
    ck_assert_int_eq(account.balance_ns, 60);
}
END_TEST

TCase *wait_account_tests(void)
{
    TCase *tests = tcase_create("wait_account");
    tcase_add_loop_test(tests, each_wait_gets_its_share, 0, sizeof rhythms / sizeof *rhythms);
    tcase_add_test(tests, a_pause_is_not_counted);
    return tests;
}
