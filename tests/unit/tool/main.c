#include "tests/unit/tool/suites.h"

int main(void)
{
    Suite *suite = suite_create("mcount");
    TCase *cases[] = {text_tests(), model_tests(), gmon_read_tests(), pprof_tests()};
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
