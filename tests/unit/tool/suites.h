/* The unit tests of the mcount command. */
#ifndef TESTS_UNIT_TOOL_SUITES_H
#define TESTS_UNIT_TOOL_SUITES_H

#include "tool/model/profile.h"

#include "tests/unit/random.h"

#include <check.h>

TCase *text_tests(void);
TCase *duration_tests(void);
TCase *model_tests(void);
TCase *gmon_read_tests(void);
TCase *pprof_tests(void);
TCase *pattern_tests(void);

/* Has cpu and then calls, recursion, inlined frames, labels, markers, and functions with one name.
 */
struct profile *random_profile(uint64_t seed);

#endif
