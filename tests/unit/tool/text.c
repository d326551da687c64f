#include "tool/base/text.h"

#include "tests/unit/tool/suites.h"
#include "tool/base/amount.h"
#include "tool/base/shorten.h"

#include <jansson.h>

static void expect(char *got, const char *wanted)
{
    ck_assert_str_eq(got, wanted);
    free(got);
}

START_TEST(only_valid_utf8_passes)
{
    expect(text_printable("é漢😀"), "é漢😀");
    expect(text_printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe6\xbc"),
           "\\xc0\\xaf \\xed\\xa0\\x80 \\xf4\\x90\\x80\\x80 \\xe6\\xbc");
    expect(text_printable("\t\x7f\xc2\x9b"), "\\x09\\x7f\\xc2\\x9b");
    expect(text_utf8("a\x80\n"), "a\xef\xbf\xbd\n");
}

START_TEST(any_bytes_become_text_that_fits)
{
    random_seed(1);
    for (int round = 0; round < 5000; round++) {
        char bytes[24] = {0};
        for (size_t i = random_below(sizeof bytes); i-- > 0;)
            bytes[i] = "a\n\x80\xa2\xbc\xc3\xe6\xe6\xed\xf0\xff"[random_below(11)];
        char *valid = text_utf8(bytes);
        json_t *judged = json_string(valid);
        ck_assert_ptr_nonnull(judged);
        size_t width = 3 + random_below(20);
        char *printable = text_printable(bytes);
        char *shortened = text_shorten(printable, width);
        ck_assert_uint_le(text_width(shortened), width);
        expect(text_printable(shortened), shortened);
        json_decref(judged);
        free(shortened);
        free(printable);
        free(valid);
    }
}

START_TEST(shortening_keeps_both_ends)
{
    expect(text_shorten("abcdefghij", 10), "abcdefghij");
    expect(text_shorten("abcdefghij", 8), "abc...ij");
    expect(text_shorten("漢字漢字漢字", 8), "漢...字");
}

START_TEST(names_lose_templates_then_scopes)
{
    const char *name = "  to   std::map<int, std::vector<long int> >::insert (map.h:7)";
    expect(shorten_name(name, 62), name);
    expect(shorten_name(name, 61), "  to   std::map<int, std::vector<...> >::insert (map.h:7)");
    expect(shorten_name(name, 40), "  to   std::map<...>::insert (map.h:7)");
    expect(shorten_name(name, 30), "  to   map::insert (map.h:7)");
    expect(shorten_name(name, 15), "  to   insert");
    expect(shorten_name("std::vector<int>::push_back", 6), "push..");
    expect(shorten_templates("a<b<c>>::operator<< <long int>"), "a<...>::operator<< <...>");
    expect(shorten_templates("a<long>::operator->  <- over"), "a<...>::operator->  <- over");
    expect(shorten_fully("(anonymous namespace)::f(a::b) const::{lambda(c::d)#1}::operator()"),
           "operator()");
    expect(shorten_fully("a::operator std::string"), "operator std::string");
    expect(shorten_fully("<a::B<fn() -> c> as d::E>::run"), "run");
}

START_TEST(any_name_or_command_fits)
{
    static const char *const parts[] = {"<", ">", "::", "(", ")",  "{", " ",        "[",
                                        "]", "-", "/",  "a", "漢", "}", "operator", " -"};
    random_seed(2);
    for (int round = 0; round < 5000; round++) {
        char name[200] = "";
        char *end = name;
        for (size_t i = random_below(20); i > 0; i--)
            end = stpcpy(end, parts[random_below(16)]);
        size_t width = 3 + random_below(20);
        char *forms[] = {shorten_name(name, width), shorten_command(name, width)};
        for (size_t i = 0; i < 2; i++) {
            ck_assert_uint_le(text_width(forms[i]), width);
            free(forms[i]);
        }
    }
}

START_TEST(amounts_have_three_digits)
{
    ck_assert_str_eq(amount_format(999.4e6, "nanoseconds").text, "999 ms");
    ck_assert_str_eq(amount_format(999.6e6, "nanoseconds").text, "1.00 s");
    ck_assert_str_eq(amount_format(12345, "seconds").text, "12345 s");
    ck_assert_str_eq(amount_format(12, "bytes").text, "12 B");
    ck_assert_str_eq(amount_format(12345, "bytes").text, "12.3 kB");
    ck_assert_str_eq(amount_format((double)INT64_MAX, "count").text, "9,223,372,036,854,775,807");
}

TCase *text_tests(void)
{
    TCase *tests = tcase_create("text");
    tcase_add_test(tests, only_valid_utf8_passes);
    tcase_add_test(tests, any_bytes_become_text_that_fits);
    tcase_add_test(tests, shortening_keeps_both_ends);
    tcase_add_test(tests, names_lose_templates_then_scopes);
    tcase_add_test(tests, any_name_or_command_fits);
    tcase_add_test(tests, amounts_have_three_digits);
    return tests;
}
