/* The unit tests of the mcount command. */
#ifndef TESTS_UNIT_TOOL_SUITES_H
#define TESTS_UNIT_TOOL_SUITES_H

#include "tool/model/profile.h"

#include <check.h>

TCase *text_tests(void);
TCase *model_tests(void);
TCase *gmon_read_tests(void);
TCase *pprof_tests(void);

/* The same seed gives the same numbers everywhere. */
void random_seed(uint64_t seed);
uint64_t random_below(uint64_t limit);

/* Has cpu and then calls, recursion, inlined frames, labels, markers, and functions with one name.
 */
struct profile *random_profile(uint64_t seed);

#endif
