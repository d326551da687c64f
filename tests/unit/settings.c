#include "libmcount/base/settings.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"
#include "tests/unit/suites.h"

#include <signal.h>
#include <string.h>

static struct settings settings;

static void read_one(const char *variable)
{
    settings_read(&settings, (char *[]){"MCOUNT_HZ_NOT=1", (char *)variable, NULL});
}

static void read_with_stacks(const char *variable)
{
    settings_read(&settings, (char *[]){"MCOUNT_PPROF=stacks.pprof", (char *)variable, NULL});
}

static void expect_defaults(void)
{
    ck_assert_str_eq(settings.out, "");
    ck_assert_str_eq(settings.pprof, "");
    ck_assert(settings.hz == 1000 && !settings.is_rate_chosen && !settings.tick_only);
    ck_assert(settings.stacks == 10000 && settings.depth == 128 && !settings.timeline);
    ck_assert_uint_eq(settings.alloc_bytes, 524288);
    ck_assert(!settings.paused && !settings.patch && settings.catch_signals);
    ck_assert_uint_eq(settings.interval_ns, 0);
    ck_assert_int_eq(settings.dump_signal, 0);
    ck_assert_int_eq(settings.sample_signal, SIGPROF);
}

#define EXPECT(variable, field, value)              \
    do {                                            \
        read_with_stacks(variable);                 \
        ck_assert_uint_eq(settings.field, (value)); \
        ck_assert_uint_eq(message_count(), 0);      \
    } while (0)

START_TEST(good_values)
{
    EXPECT("MCOUNT_HZ= 250\r\n", hz, 250);
    EXPECT("MCOUNT_HZ=Off", hz, 0);
    EXPECT("MCOUNT_HZ=100000", hz, 100000);
    EXPECT("MCOUNT_HZ=1000", is_rate_chosen, true);
    EXPECT("MCOUNT_CLOCK= Tick\r\n", tick_only, true);
    EXPECT("MCOUNT_PAUSED=TRUE", paused, true);
    EXPECT("MCOUNT_PATCH=on", patch, true);
    EXPECT("MCOUNT_CATCH=\tno", catch_signals, false);
    EXPECT("MCOUNT_INTERVAL=60", interval_ns, 60000000000);
    EXPECT("MCOUNT_INTERVAL=.25", interval_ns, 250000000);
    EXPECT("MCOUNT_INTERVAL=1.0000000019", interval_ns, 1000000001);
    EXPECT("MCOUNT_DUMP_SIGNAL=usr2", dump_signal, SIGUSR2);
    EXPECT("MCOUNT_DUMP_SIGNAL= SIGUSR2 ", dump_signal, SIGUSR2);
    EXPECT("MCOUNT_DUMP_SIGNAL=12", dump_signal, 12);
    EXPECT("MCOUNT_SAMPLE_SIGNAL=SIGRTMIN+3", sample_signal, SIGRTMIN + 3);
    EXPECT("MCOUNT_SAMPLE_SIGNAL=rtmax-1", sample_signal, SIGRTMAX - 1);
    EXPECT("MCOUNT_STACKS=1", stacks, 1);
    EXPECT("MCOUNT_DEPTH= 4096", depth, 4096);
    EXPECT("MCOUNT_TIMELINE=On", timeline, true);
    EXPECT("MCOUNT_ALLOC_BYTES=1", alloc_bytes, 1);
    read_one("MCOUNT_PPROF=%e.pprof");
    ck_assert_str_eq(settings.pprof, "%e.pprof");
    read_one("MCOUNT_OUT= Spaces %% %p ");
    ck_assert_str_eq(settings.out, " Spaces %% %p ");
    read_one("MCOUNT_OUT=saved on Windows\r");
    ck_assert_str_eq(settings.out, "saved on Windows");
    read_one("MCOUNT_PPROF= On");
    ck_assert_str_eq(settings.pprof, "mcount.pprof");
}
END_TEST

static const char *const need_stacks[] = {"MCOUNT_TIMELINE=on", "MCOUNT_STACKS=5", "MCOUNT_DEPTH=9",
                                          "MCOUNT_ALLOC_BYTES=1"};

START_TEST(setting_without_stacks_is_pointed_out)
{
    read_one(need_stacks[_i]);
    ck_assert_uint_eq(message_count(), 1);
}
END_TEST

static const char *const unset[] = {
    "MCOUNT_HZ=",          "MCOUNT_HZ=  ",           "MCOUNT_OUT=",
    "MCOUNT_INTERVAL=0.0", "MCOUNT_DUMP_SIGNAL=off", "MCOUNT_PPROF=off",
    "MCOUNT_PPROF=No\r\n", "MCOUNT_PPROF=0",         "MCOUNT_CLOCK=auto"};

START_TEST(empty_means_unset)
{
    read_one(unset[_i]);
    expect_defaults();
    ck_assert_uint_eq(message_count(), 0);
}
END_TEST

static const char *const bad[] = {
    "MCOUNT_HZ=100001",
    "MCOUNT_CLOCK=task",
    "MCOUNT_HZ=1e3",
    "MCOUNT_HZ=1 0",
    "MCOUNT_HZ=18446744073709551617",
    "MCOUNT_HZ=0000000000000000000000000000000000000000001",
    "MCOUNT_OUT=%",
    "MCOUNT_OUT=Off",
    "MCOUNT_OUT=a%x",
    "MCOUNT_OUT=folder/",
    "MCOUNT_PPROF=%q",
    "MCOUNT_STACKS=0",
    "MCOUNT_DEPTH=1",
    "MCOUNT_DEPTH=4097",
    "MCOUNT_TIMELINE=always",
    "MCOUNT_ALLOC_BYTES=0",
    "MCOUNT_ALLOC_BYTES=512k",
    "MCOUNT_PAUSED=2",
    "MCOUNT_INTERVAL=.",
    "MCOUNT_INTERVAL=-1",
    "MCOUNT_INTERVAL=0.0001",
    "MCOUNT_INTERVAL=5m",
    "MCOUNT_INTERVAL=99999999999",
    "MCOUNT_DUMP_SIGNAL=9",
    "MCOUNT_DUMP_SIGNAL=segv",
    "MCOUNT_DUMP_SIGNAL=prof",
    "MCOUNT_DUMP_SIGNAL=32",
    "MCOUNT_DUMP_SIGNAL=65",
    "MCOUNT_SAMPLE_SIGNAL=0",
    "MCOUNT_SAMPLE_SIGNAL=rtmin-1",
    "MCOUNT_SAMPLE_SIGNAL=rtmin+99",
    "MCOUNT_SAMPLE_SIGNAL=sig",
};

START_TEST(bad_value_is_named_and_ignored)
{
    read_one(bad[_i]);
    expect_defaults();
    ck_assert_uint_eq(message_count(), 1);
    ck_assert_ptr_nonnull(strstr(last_message(), bad[_i]));
}
END_TEST

START_TEST(any_value_leaves_usable_settings)
{
    static const char *const names[] = {"HZ", "OUT", "INTERVAL", "DUMP_SIGNAL", "SAMPLE_SIGNAL"};
    static const char *const pieces[] = {"0", "1", "9",   "64",    ".",     " ",    "%",   "p",
                                         "-", "+", "SIG", "rtmin", "rtmax", "usr1", "off", "\xff"};
    random_seed(7);
    for (int i = 0; i < 5000; i++) {
        char buffer[100];
        struct text variable = text_in(buffer, sizeof buffer);
        text_add(&variable, "MCOUNT_%s=", names[random_below(COUNT_OF(names))]);
        for (uint64_t left = random_below(6); left > 0; left--)
            text_add(&variable, "%s", pieces[random_below(COUNT_OF(pieces))]);
        read_one(buffer);
        ck_assert_msg(settings.hz <= 100000 && settings.sample_signal > 0 &&
                          settings.sample_signal <= SIGRTMAX && settings.dump_signal >= 0 &&
                          settings.dump_signal <= SIGRTMAX && settings.sample_signal != SIGKILL &&
                          (settings.interval_ns == 0 || settings.interval_ns >= 1000000),
                      "%s", buffer);
    }
}
END_TEST

START_TEST(text_is_cut_at_its_size)
{
    char buffer[8];
    struct text text = text_in(buffer, sizeof buffer);
    text_add(&text, "%u%%%.*s", 10U, 2, "abc");
    ck_assert_str_eq(buffer, "10%ab");
    ck_assert(!text.cut);
    text_add(&text, "%llu", (unsigned long long)UINT64_MAX);
    ck_assert_str_eq(buffer, "10%ab18");
    ck_assert(text.cut);
}
END_TEST

TCase *settings_tests(void)
{
    TCase *tests = tcase_create("settings");
    tcase_add_test(tests, good_values);
    tcase_add_loop_test(tests, setting_without_stacks_is_pointed_out, 0, COUNT_OF(need_stacks));
    tcase_add_loop_test(tests, empty_means_unset, 0, COUNT_OF(unset));
    tcase_add_loop_test(tests, bad_value_is_named_and_ignored, 0, COUNT_OF(bad));
    tcase_add_test(tests, any_value_leaves_usable_settings);
    tcase_add_test(tests, text_is_cut_at_its_size);
    return tests;
}
