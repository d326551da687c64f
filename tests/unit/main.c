#include "tests/unit/suites.h"

/* The tables free nothing, by design. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

int main(void)
{
    Suite *suite = suite_create("libmcount");
    TCase *cases[] = {arc_table_tests(),   arc_cache_tests(),   tally_tests(),
                      gmon_tests(),        settings_tests(),    stack_table_tests(),
                      annotations_tests(), allocations_tests(), unwind_tests()};
    for (size_t i = 0; i < sizeof cases / sizeof(TCase *); i++) {
        tcase_set_timeout(cases[i], 120);
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    srunner_free(runner);
    return 0;
}
