/* Which blocks are sampled, and the map of those that are live. */
#include "libmcount/alloc/picker.h"
#include "libmcount/table/block_map.h"
#include "tests/unit/suites.h"

START_TEST(block_map_agrees_with_an_array)
{
    enum { ADDRESSES = 5000 };
    static uint64_t bytes_at[ADDRESSES];
    struct block_map map = {0};
    size_t length = 0;
    random_seed(5);
    pages_fail((size_t)_i, 0);
    for (uint64_t step = 1; step < 200000; step++) {
        size_t which = random_below(ADDRESSES);
        struct block block = {0};
        bool was_there = block_map_take(&map, (which + 1) << 12, &block);
        if (was_there != (bytes_at[which] > 0) || block.bytes != bytes_at[which])
            ck_abort_msg("step %llu", (unsigned long long)step);
        length -= was_there;
        bytes_at[which] = random_below(3) && block_map_reserve(&map) ? step : 0;
        if (bytes_at[which]) {
            block_map_add(&map, &(struct block){.address = (which + 1) << 12, .bytes = step});
            length++;
        }
    }
    ck_assert_uint_eq(map.length, length);
    ck_assert_uint_gt(pages_requests(), (size_t)_i);
}
END_TEST

static struct pick allocate(struct picker *picker, size_t size, uint32_t mean)
{
    return picker_passes(picker, size) ? (struct pick){0, 0} : picker_weigh(picker, size, mean);
}

static const struct {
    uint32_t mean, size;
    int blocks_a_thread;
} plans[] = {{1000, 16, 100000}, {1000, 16, 3},  {1000, 700, 1}, {1000, 1000, 100000},
             {1000, 1499, 2},    {2, 1, 100000}, {3, 2, 1},      {1 << 30, 1 << 29, 5}};

START_TEST(estimates_are_unbiased)
{
    enum { BLOCKS = 2000000 };
    struct picker picker = {0};
    double objects = 0;
    double bytes = 0;
    for (int i = 0; i < BLOCKS; i++) {
        if (i % plans[_i].blocks_a_thread == 0)
            picker_seed(&picker, 1 + random_below(UINT32_MAX), plans[_i].mean);
        struct pick pick = allocate(&picker, plans[_i].size, plans[_i].mean);
        objects += (double)pick.objects;
        bytes += (double)pick.bytes;
    }
    ck_assert_double_eq_tol(objects / BLOCKS, 1, 0.02);
    ck_assert_double_eq_tol(bytes / BLOCKS / (double)plans[_i].size, 1, 0.02);
}
END_TEST

START_TEST(large_blocks_and_a_mean_of_one_are_exact)
{
    struct picker picker;
    picker_seed(&picker, 1, 1);
    for (size_t size = 0; size < 4; size++) {
        struct pick pick = allocate(&picker, size, 1);
        ck_assert(pick.objects == 1 && pick.bytes == size);
    }
    picker_seed(&picker, 1, 1000);
    for (size_t size = 1500; size < 2500; size++) {
        struct pick pick = allocate(&picker, size, 1000);
        ck_assert(pick.objects == 1 && pick.bytes == size);
        allocate(&picker, 333, 1000);
    }
}
END_TEST

TCase *allocations_tests(void)
{
    TCase *tests = tcase_create("allocations");
    tcase_add_loop_test(tests, block_map_agrees_with_an_array, 0, 4);
    tcase_add_loop_test(tests, estimates_are_unbiased, 0, sizeof plans / sizeof *plans);
    tcase_add_test(tests, large_blocks_and_a_mean_of_one_are_exact);
    return tests;
}
