/* Seeded: each test runs in a process of its own, and gives the seed. */
#ifndef TESTS_UNIT_RANDOM_H
#define TESTS_UNIT_RANDOM_H

#include <stdint.h>

void random_seed(uint64_t seed);
uint64_t random_below(uint64_t limit);

#endif
