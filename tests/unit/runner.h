/* Runs a test program's cases, and reports them in TAP on standard output. */
#ifndef TESTS_UNIT_RUNNER_H
#define TESTS_UNIT_RUNNER_H

#include <check.h>

void run_cases(const char *name, TCase *const *cases, size_t count);

#endif
