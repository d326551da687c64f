/* The unit tests' suites, and what they share. */
#ifndef TESTS_UNIT_SUITES_H
#define TESTS_UNIT_SUITES_H

#include "tests/unit/random.h"

#include <check.h>
#include <stddef.h>
#include <stdint.h>

TCase *arc_table_tests(void);
TCase *arc_cache_tests(void);
TCase *tally_tests(void);
TCase *sums_tests(void);
TCase *gmon_tests(void);
TCase *settings_tests(void);
TCase *curve_tests(void);
TCase *stack_table_tests(void);
TCase *annotations_tests(void);
TCase *allocations_tests(void);
TCase *unwind_tests(void);
TCase *clock_tests(void);
TCase *wait_account_tests(void);

/* base/pages.h is replaced by memory that the sanitizers watch. This makes one request fail,
 * counted from 1; or that one and all after it. */
void pages_fail(size_t request, int and_later);
size_t pages_requests(void);

/* base/message.h is replaced too. */
const char *last_message(void);
size_t message_count(void);

#endif
