/* The weighing of signals, on simulated threads; the settling of a window; and the pace. */
#include "libmcount/base/sys.h"
#include "libmcount/clock/pace.h"
#include "libmcount/clock/settlement.h"
#include "libmcount/clock/weight.h"
#include "tests/unit/suites.h"

#include <stdlib.h>

#define MS NS_PER_MS
#define US NS_PER_US
#define TICK (4 * MS)

static const struct grain every_tick = {TICK, 1};

enum { PARTS = 4, STEP_NS = 10000 };

/* A thread goes round its parts. */
static const struct rhythm {
    struct {
        uint64_t ns;
        enum { USER, KERNEL, ASLEEP } state;
    } parts[PARTS];
} rhythms[] = {
    {{{330 * US, USER}, {670 * US, USER}}}, /* in step, spinning */
    {{{500 * US, ASLEEP}, {100 * US, USER}, {200 * US, USER}, {200 * US, ASLEEP}}}, /* never met */
    {{{1130 * US, USER}, {2300 * US, KERNEL}, {700 * US, USER}, {500 * US, KERNEL}}},
    {{{31 * MS, USER}, {47 * MS, KERNEL}, {13 * MS, ASLEEP}, {20 * MS, USER}}},
};

struct simulation {
    struct grain grain;
    struct account account;
    struct interval interval;
    uint64_t until_period_ends, signals;
    uint64_t used[PARTS], given[PARTS], in_kernel[PARTS], missed;
};

static void deliver(struct simulation *thread, size_t part)
{
    struct weight weight = weigh(thread->grain, &thread->account, &thread->interval);
    thread->given[part] += weight.ns;
    thread->in_kernel[part] += weight.kernel_ns;
    thread->missed += weight.missed_ns + weight.missed_kernel_ns;
    uint64_t period_ns = thread->interval.period_ns;
    if (thread->interval.ends_period && ++thread->signals % 16 == 0)
        thread->until_period_ends = period_ns =
            pace_draw_ns(1250 * US, (uint32_t)random_below(UINT32_MAX));
    thread->interval = (struct interval){.period_ns = period_ns};
}

/* As the kernel does it: a signal waits until the thread is about to return to user code. */
static void simulate(struct simulation *thread, const struct rhythm *rhythm, uint64_t length_ns)
{
    struct interval *interval = &thread->interval;
    thread->until_period_ends = interval->period_ns;
    size_t part = 0;
    for (uint64_t now = STEP_NS, in_part = 0; now <= length_ns; now += STEP_NS) {
        bool is_user = rhythm->parts[part].state == USER;
        if (rhythm->parts[part].state == ASLEEP) {
            interval->has_slept = true;
        } else {
            thread->used[part] += STEP_NS;
            interval->ns += STEP_NS;
            interval->ticks += now % TICK == 0;
            interval->kernel_ticks += now % TICK == 0 && !is_user;
            bool has_ended = interval->period_ns && thread->until_period_ends <= STEP_NS;
            thread->until_period_ends += (has_ended ? interval->period_ns : 0) - STEP_NS;
            interval->ends_period = has_ended && is_user;
        }
        in_part += STEP_NS;
        bool is_last = in_part == rhythm->parts[part].ns;
        if (interval->ends_period || (interval->ticks && (is_user || is_last)))
            deliver(thread, part);
        if (is_last) {
            in_part = 0;
            part = part + 1 < PARTS && rhythm->parts[part + 1].ns ? part + 1 : 0;
        }
    }
}

static void expect_nothing_lost(struct simulation *thread, uint64_t first_extra_ns)
{
    int64_t rest = (int64_t)thread->missed + weigh_end(&thread->account, thread->interval.ns);
    for (size_t i = 0; i < PARTS; i++)
        rest += (int64_t)thread->given[i] - (int64_t)thread->used[i];
    ck_assert_int_ge(rest, 0);
    ck_assert_int_le(rest, (int64_t)first_extra_ns);
}

static void expect_true_shares(const struct simulation *thread, const struct rhythm *rhythm)
{
    for (size_t i = 0; i < PARTS; i++) {
        double used = (double)thread->used[i];
        ck_assert_double_eq_tol((double)thread->given[i], used, 0.1 * used + 1);
        ck_assert_double_eq_tol((double)thread->in_kernel[i],
                                rhythm->parts[i].state == KERNEL ? used : 0, 0.1 * used + 1);
    }
}

START_TEST(task_clock_gives_each_part_its_time)
{
    random_seed((uint64_t)_i + 1);
    struct simulation thread = {every_tick, .interval.period_ns = 1300 * US};
    simulate(&thread, &rhythms[_i], 30 * NS_PER_SECOND);
    expect_true_shares(&thread, &rhythms[_i]);
    expect_nothing_lost(&thread, TICK);
}
END_TEST

START_TEST(tick_is_right_for_a_thread_that_is_not_in_step)
{
    struct simulation thread = {.grain = {TICK, _i < 2 ? 1 : 3}};
    simulate(&thread, &rhythms[_i ? 3 : 2], 30 * NS_PER_SECOND);
    if (_i < 2)
        expect_true_shares(&thread, &rhythms[2 + _i]);
    ck_assert_uint_eq(thread.missed, 0);
    expect_nothing_lost(&thread, grain_step_ns(thread.grain));
}
END_TEST

static struct weight tick_after(struct account *account, uint64_t ns, uint32_t ticks,
                                bool has_slept)
{
    return weigh(every_tick, account,
                 &(struct interval){.ns = ns, .ticks = ticks, .has_slept = has_slept});
}

START_TEST(tick_stands_only_for_time_near_its_ticks)
{
    struct account account = {0};
    ck_assert_uint_eq(tick_after(&account, MS, 1, false).ns, TICK);
    ck_assert_uint_eq(tick_after(&account, MS, 1, false).ns, MS);
    struct weight weight = tick_after(&account, 100 * MS, 1, true);
    ck_assert(weight.ns == 4 * TICK && weight.missed_ns == 100 * MS - 4 * TICK);
    ck_assert_uint_eq(tick_after(&account, 100 * MS, 1, false).ns, 96 * MS);
    weight = tick_after(&account, 96 * MS, 25, true);
    ck_assert(weight.ns == 100 * MS && weight.samples == 25);
    ck_assert_uint_eq(tick_after(&account, 3 * MS, 0, true).ns, 3 * MS); /* ticks are not counted */
}
END_TEST

/* Only every third tick that is due meets a thread, as on a busy machine. */
START_TEST(short_threads_make_up_for_each_other)
{
    enum { THREADS = 3000 };
    int64_t balance = 0;
    uint64_t given = 0;
    for (int i = 0; i < THREADS; i++) {
        struct account account = {0};
        bool is_met = i % 12 == 0;
        struct interval interval = {
            .ns = MS / 2, .ticks = 1, .has_balance = true, .balance_ns = balance};
        struct weight weight = is_met ? weigh(every_tick, &account, &interval) : (struct weight){0};
        given += weight.ns;
        balance += weigh_end(&account, is_met ? MS / 2 : MS) - weight.drawn_ns;
    }
    ck_assert_int_eq((int64_t)given + balance, THREADS * MS);
    ck_assert_uint_gt(given, THREADS * MS * 98 / 100);
}
END_TEST

static struct account on_task_clock(void)
{
    struct account account = {0};
    weigh(every_tick, &account, &(struct interval){.ns = MS, .ends_period = true, .period_ns = MS});
    return account;
}

START_TEST(blocked_signals_are_not_taken_for_the_kernel)
{
    struct account account = on_task_clock();
    struct weight weight =
        weigh(every_tick, &account,
              &(struct interval){.ns = 100 * MS, .ticks = 25, .ends_period = _i, .period_ns = MS});
    ck_assert_uint_ge(weight.ns, 96 * MS);
    ck_assert_uint_eq(weight.kernel_ns, 0);
}
END_TEST

START_TEST(kernel_time_that_no_tick_meets_is_not_given_to_user_code)
{
    struct account account = on_task_clock();
    uint64_t given = 0;
    uint64_t missed = 0;
    for (int i = 0; i < 1000; i++) {
        struct weight weight =
            weigh(every_tick, &account,
                  &(struct interval){
                      .ns = 3 * MS, .has_slept = true, .ends_period = true, .period_ns = MS});
        given += weight.ns;
        missed += weight.missed_kernel_ns;
    }
    ck_assert_uint_eq(given, 1000 * MS);
    ck_assert_uint_eq(missed + (uint64_t)account.pending_kernel_ns, 2000 * MS);
    ck_assert_uint_ge(missed, 1950 * MS);
}
END_TEST

START_TEST(tick_takes_over_from_a_silent_task_clock)
{
    struct account account = on_task_clock();
    struct weight weight = {0};
    for (int i = 0; i < 40; i++)
        weight = weigh(every_tick, &account,
                       &(struct interval){.ns = TICK, .ticks = 1, .period_ns = MS});
    ck_assert(weight.is_by_tick && weight.ns == TICK && weight.kernel_ns == 0);
}
END_TEST

START_TEST(backlog_has_its_cause)
{
    ck_assert_uint_eq(weigh_backlog(every_tick, 10 * MS, 0).tail_ns, 10 * MS);
    ck_assert_uint_eq(weigh_backlog(every_tick, 200 * MS, 1).missed_ns, 200 * MS);
    ck_assert_uint_eq(weigh_backlog(every_tick, 200 * MS, 50).overdue_ns, 200 * MS);
}
END_TEST

static int64_t settled_total(const struct ledger *ledger, struct settlement settlement)
{
    return (int64_t)(scaled(ledger->user_ns, settlement.user_scale) +
                     scaled(ledger->kernel_ns, settlement.kernel_scale) +
                     settlement.missed_kernel_ns + settlement.exit_ns + settlement.unknown_ns) +
           settlement.carried_ns;
}

START_TEST(any_window_adds_up_to_its_clock)
{
    random_seed(7);
    for (int i = 0; i < 20000; i++) {
        uint64_t size = 1 + random_below(i % 2 ? 20 * MS : 10 * NS_PER_SECOND);
        struct ledger ledger = {(int64_t)random_below(2 * size),
                                random_below(3) ? random_below(size) : 0,
                                random_below(3) ? random_below(size) : 0,
                                (int64_t)random_below(60 * MS) - (int64_t)(20 * MS),
                                random_below(10 * MS),
                                TICK,
                                i % 3 == 0,
                                i % 3 == 1,
                                false};
        ck_assert_int_le(llabs(settled_total(&ledger, settle(&ledger)) - ledger.used_ns),
                         (int64_t)size / 1000000 + 10);
    }
}
END_TEST

START_TEST(each_gap_gets_its_name)
{
    struct ledger ledger = {.used_ns = 103 * MS,
                            .user_ns = 100 * MS,
                            .tails_ns = 3 * MS,
                            .step_ns = TICK,
                            .is_end = true};
    ck_assert_uint_eq(settle(&ledger).exit_ns, 3 * MS);
    ledger.used_ns = 200 * MS;
    ck_assert_uint_eq(settle(&ledger).unknown_ns, 97 * MS);
    ledger.pending_kernel_ns = 20 * MS;
    ck_assert_uint_eq(settle(&ledger).missed_kernel_ns, 20 * MS);
    ck_assert_uint_eq(settle_unknown_so_far(&ledger), 77 * MS - 2 * TICK);
    ledger.kernel_ns = 40 * MS;
    ck_assert_uint_eq(settle(&ledger).kernel_scale, SCALE_OF_ONE * 3 / 2);

    ledger = (struct ledger){.used_ns = MS, .user_ns = TICK, .step_ns = TICK, .is_end = true};
    ck_assert_uint_eq(settle(&ledger).user_scale, SCALE_OF_ONE / 4);
    ledger.stands_for_others = true;
    ck_assert_uint_eq(settle(&ledger).user_scale, SCALE_OF_ONE);
    ledger.is_rotation = true;
    ck_assert_int_eq(settle(&ledger).carried_ns, -3 * (int64_t)MS);
}
END_TEST

START_TEST(period_is_never_under_a_millisecond)
{
    const struct activity busy = {NS_PER_SECOND, NS_PER_SECOND, 0, 0};
    const struct activity quiet = {10 * MS, NS_PER_SECOND, 100, 100};
    ck_assert_uint_eq(pace_draw_ns(pace_mean_ns(100000, 0, &busy), 0), MS);
    ck_assert_uint_eq(pace_draw_ns(pace_mean_ns(0, 0, &busy), 0), MS);
    ck_assert_uint_gt(pace_draw_ns(pace_mean_ns(0, 0, &busy), UINT32_MAX), 1499 * US);
    ck_assert_uint_eq(pace_mean_ns(0, 100 * NS_PER_SECOND, &busy), 4 * MS);
    ck_assert_uint_eq(pace_mean_ns(0, 100 * NS_PER_SECOND, &quiet), 1250 * US);
    ck_assert_uint_eq(pace_mean_ns(1000, 100 * NS_PER_SECOND, &busy), 1250 * US);
    ck_assert_uint_eq(pace_mean_ns(10, 0, &busy), 100 * MS);
}
END_TEST

START_TEST(only_many_cheap_switches_lose_the_task_clock)
{
    const struct activity handing_over = {50 * MS, 100 * MS, 10000, 10000};
    const struct activity quiet_server = {2 * MS, 100 * MS, 100, 100};
    const struct activity worker = {100 * MS, 100 * MS, 10, 10};
    const struct activity borderline = {10 * MS, 100 * MS, 300, 300};
    const struct activity preempted = {60 * MS, 100 * MS, 100, 2000};
    const struct activity yielding = {60 * MS, 100 * MS, 1, 2000};
    ck_assert(!pace_switches_too_often(&preempted, 2000, true));
    ck_assert(pace_switches_too_often(&yielding, 2000, true));
    ck_assert(pace_switches_too_often(&handing_over, 20000, true));
    ck_assert(!pace_switches_too_often(&quiet_server, 100, false));
    ck_assert(!pace_switches_too_often(&worker, 20000, false));
    ck_assert(!pace_switches_too_often(&borderline, 300, true));
    ck_assert(pace_switches_too_often(&borderline, 300, false));
    ck_assert(pace_wants_review(1, 1, 300, true) && !pace_wants_review(1, 1, 10, true));
    ck_assert(pace_wants_review(1000, 32, 0, true) && !pace_wants_review(1000, 31, 0, true));
}
END_TEST

/* The share that sampling gives to the first third of a round that never varies. */
static double share_of_first_third(uint64_t round_ns, uint32_t samples)
{
    uint64_t now = random_below(round_ns), period_ns = 0, hits = 0;
    for (uint32_t total = 0, recent = 0; total < samples; total++, recent++) {
        if (total == 0 || pace_wants_review(total, recent, 0, true)) {
            period_ns = pace_draw_ns(1250 * US, (uint32_t)random_below(UINT32_MAX));
            recent = 0;
        }
        now += period_ns;
        hits += now % round_ns < round_ns / 3;
    }
    return (double)hits / samples;
}

START_TEST(period_in_step_with_the_program_spoils_no_run)
{
    random_seed(1);
    for (int run = 0; run < 2000; run++)
        ck_assert_double_eq_tol(share_of_first_third(MS + random_below(MS / 2), 3000), 1.0 / 3,
                                1.0 / 12);
}
END_TEST

START_TEST(new_clocks_are_rationed)
{
    uint64_t full_at_ns = 0;
    int granted = 0;
    for (uint64_t now = NS_PER_SECOND; now < 3 * NS_PER_SECOND; now += 100 * US)
        granted += pace_take_token(&full_at_ns, now);
    ck_assert_int_eq(granted, 64 + 99);
}
END_TEST

TCase *clock_tests(void)
{
    TCase *tests = tcase_create("clock");
    tcase_add_loop_test(tests, task_clock_gives_each_part_its_time, 0,
                        sizeof rhythms / sizeof *rhythms);
    tcase_add_loop_test(tests, tick_is_right_for_a_thread_that_is_not_in_step, 0, 3);
    tcase_add_test(tests, tick_stands_only_for_time_near_its_ticks);
    tcase_add_test(tests, short_threads_make_up_for_each_other);
    tcase_add_loop_test(tests, blocked_signals_are_not_taken_for_the_kernel, 0, 2);
    tcase_add_test(tests, kernel_time_that_no_tick_meets_is_not_given_to_user_code);
    tcase_add_test(tests, tick_takes_over_from_a_silent_task_clock);
    tcase_add_test(tests, backlog_has_its_cause);
    tcase_add_test(tests, any_window_adds_up_to_its_clock);
    tcase_add_test(tests, each_gap_gets_its_name);
    tcase_add_test(tests, period_is_never_under_a_millisecond);
    tcase_add_test(tests, only_many_cheap_switches_lose_the_task_clock);
    tcase_add_test(tests, period_in_step_with_the_program_spoils_no_run);
    tcase_add_test(tests, new_clocks_are_rationed);
    return tests;
}
