#include "libmcount/table/sums.h"

#include "libmcount/base/hash.h"
#include "tests/unit/suites.h"

enum { KEYS = 5000 };

/* In the second run, many keys want the same few slots, at the map's end. */
static uint64_t key_of(uint64_t number, int run)
{
    return run ? (UINT64_MAX - number % 7) << 32 | (number + 1) : hash_mix(1, number) | 1;
}

START_TEST(sums_agree_with_an_array)
{
    static uint64_t expected[KEYS];
    struct sums sums = {0};
    random_seed(_i);
    for (int round = 0; round < 2; round++) {
        size_t wrong = 0;
        for (int i = 0; i < KEYS; i++) {
            uint64_t number = random_below(KEYS);
            uint64_t amount = 1 + random_below(1000);
            *sums_intern(&sums, key_of(number, _i)) += amount;
            expected[number] += amount;
        }
        for (uint64_t number = 0; number < KEYS; number++) {
            const uint64_t *sum = sums_find(&sums, key_of(number, _i));
            wrong += expected[number] ? !sum || *sum != expected[number] : sum != NULL;
            expected[number] = 0;
        }
        ck_assert_uint_eq(wrong, 0);
        sums_clear(&sums);
    }
    sums_free(&sums);
    ck_assert_ptr_null(sums_find(&sums, 1));
}
END_TEST

START_TEST(sums_stand_when_memory_is_exhausted)
{
    struct sums sums = {0};
    pages_fail(2, 1);
    uint64_t count = 0;
    for (uint64_t *sum; (sum = sums_intern(&sums, key_of(count, 0))); count++)
        *sum = count;
    ck_assert_uint_gt(count, 0);
    for (uint64_t number = 0; number < count; number++)
        ck_assert_uint_eq(*sums_intern(&sums, key_of(number, 0)), number);
}
END_TEST

TCase *sums_tests(void)
{
    TCase *tests = tcase_create("sums");
    tcase_add_loop_test(tests, sums_agree_with_an_array, 0, 2);
    tcase_add_test(tests, sums_stand_when_memory_is_exhausted);
    return tests;
}
