#include "tests/unit/runner.h"
#include "tests/unit/suites.h"

/* The tables free nothing, by design. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

int main(void)
{
    TCase *cases[] = {arc_table_tests(),    arc_cache_tests(),   tally_tests(),
                      gmon_tests(),         settings_tests(),    stack_table_tests(),
                      annotations_tests(),  allocations_tests(), unwind_tests(),
                      wait_account_tests(), curve_tests(),       sums_tests(),
                      clock_tests()};
    run_cases("libmcount", cases, sizeof cases / sizeof(TCase *));
    return 0;
}
