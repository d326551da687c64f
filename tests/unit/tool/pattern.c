#include "tool/command/pattern.h"

#include "tests/unit/tool/suites.h"

#include <regex.h>
#include <string.h>

static bool finds(struct pattern *pattern, const char *text, bool as_whole)
{
    struct error error;
    bool is_found = false;
    ck_assert(pattern_find(pattern, text, as_whole, &is_found, &error));
    return is_found;
}

START_TEST(patterns_mean_what_posix_and_gnu_say)
{
    static const char *const cases[][3] = {
        /* the pattern, a text that has it, and one that has not */
        {"operator++", "operatorr", "operato+"},
        {"^a+?b", "b", "cb"},
        {"^x{,2}y", "xxy", "xxxy"},
        {"^(ab|c){2,3}$", "abcab", "cccc"},
        {"a)", "a)", "a"},
        {"\\d", "d", "1"},
        {"[\\w]", "\\", "a"},
        {"[]-a[.-.][=x=]]", "-", "b"},
        {"\\<in\\>", "a::in<b>", "main inner"},
        {"\\bin\\B", "a inner", "main in"},
        {"\\w\\W\\s\\S", "a: b", "aa b"},
        {"\\`a.b\\'", "a\nb", "a\nb\n"},
        {"a$", "a", "a\n"},
        {"(\\w+)::\\1$", "ns::list::list", "list::size"},
        {"^(a|b){2}(c)\\2\\11", "abccb1", "abcca1"},
        {"^..$", "é", "e"},
    };
    struct matcher *matcher = matcher_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        struct pattern *pattern = pattern_new(matcher, cases[i][0], &error);
        ck_assert_msg(pattern && finds(pattern, cases[i][1], false) &&
                          !finds(pattern, cases[i][2], false),
                      "%s", cases[i][0]);
        pattern_free(pattern);
    }
    matcher_free(matcher);
}

static void compare_matches(struct pattern *pattern, const regex_t *regex, const char *typed)
{
    for (int round = 0; round < 12; round++) {
        char text[8] = {0};
        for (size_t i = 1 + random_below(sizeof text - 1); i-- > 0;)
            text[i] = "aaabb -1]\\"[random_below(10)];
        regmatch_t match;
        bool is_in = regexec(regex, text, 1, &match, 0) == 0;
        bool is_all = is_in && match.rm_so == 0 && !text[match.rm_eo];
        if (finds(pattern, text, false) != is_in || finds(pattern, text, true) != is_all)
            ck_abort_msg("'%s' on '%s'", typed, text);
    }
}

START_TEST(random_patterns_agree_with_the_c_library)
{
    static const char *const parts[] = {
        "a", "a", "b",   "b",     ".",    "(",    "(",   ")",   ")",   "|",   "*",
        "+", "?", "{2}", "{1,2}", "{,2}", "{2,}", "{",   "}",   "[",   "[^",  "]",
        "]", "-", "1",   "^",     "$",    "\\w",  "\\S", "\\<", "\\>", "\\b", "[:alpha:]",
    };
    random_seed(1);
    for (int round = 0; round < 20000; round++) {
        char typed[128] = "";
        for (size_t i = 1 + random_below(8), length = 0; i-- > 0;)
            length += snprintf(typed + length, sizeof typed - length, "%s",
                               parts[random_below(COUNT_OF(parts))]);
        struct error error;
        regex_t regex;
        struct matcher *matcher = matcher_new();
        struct pattern *pattern = pattern_new(matcher, typed, &error);
        if (!pattern != (regcomp(&regex, typed, REG_EXTENDED) != 0))
            ck_abort_msg("only one takes '%s'", typed);
        if (pattern) {
            compare_matches(pattern, &regex, typed);
            pattern_free(pattern);
            regfree(&regex);
        }
        matcher_free(matcher);
    }
}

TCase *pattern_tests(void)
{
    TCase *tests = tcase_create("pattern");
    tcase_add_test(tests, patterns_mean_what_posix_and_gnu_say);
    tcase_add_test(tests, random_patterns_agree_with_the_c_library);
    return tests;
}
