#include "tests/unit/runner.h"
#include "tests/unit/tool/suites.h"

int main(void)
{
    TCase *cases[] = {text_tests(),      duration_tests(), model_tests(),
                      gmon_read_tests(), pprof_tests(),    pattern_tests()};
    run_cases("mcount", cases, sizeof cases / sizeof(TCase *));
    return 0;
}
