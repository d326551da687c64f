#include "libmcount/table/stack_table.h"

#include "tests/unit/suites.h"

#include <stdlib.h>
#include <string.h>

enum { DEPTH = 5, KINDS = 3000 };

/* Stacks that differ in their length, in one frame, or in their thread alone. */
static struct stack stack_number(uint32_t number)
{
    static frame_id frames[DEPTH];
    for (int i = 0; i < DEPTH; i++)
        frames[i] = FRAME_FIRST_CODE + number / (2 * DEPTH);
    return (struct stack){frames, 1 + number % DEPTH, 1 + number / DEPTH % 2, {{0}}};
}

static uint32_t number_of(const struct stack_entry *entry)
{
    return (entry->frames[0] - FRAME_FIRST_CODE) * 2 * DEPTH + (entry->thread - 1) * DEPTH +
           entry->depth - 1;
}

static struct stack_table *make(uint32_t capacity)
{
    return stack_table_in(calloc(1, stack_table_bytes(capacity, DEPTH)), capacity, DEPTH);
}

static struct stack_handle add(struct stack_table *table, uint32_t number, uint64_t weight)
{
    struct stack stack = stack_number(number);
    return stack_table_add(table, &stack, &(struct weights){{weight}});
}

static struct {
    uint64_t of[KINDS], discarded, total;
    uint32_t stacks;
} found;

static void read_copy(const struct stack_table *table)
{
    found = (__typeof__(found)){0};
    for (const struct stack_entry *entry = NULL; (entry = stack_table_next_copied(table, entry));) {
        uint64_t *weight =
            entry->frames[0] == FRAME_DISCARDED ? &found.discarded : &found.of[number_of(entry)];
        ck_assert_uint_eq(*weight, 0);
        ck_assert_uint_gt(entry->weights.of[0], 0);
        *weight = entry->weights.of[0];
        found.total += *weight;
        found.stacks += weight != &found.discarded;
    }
}

static void read_table(struct stack_table *table)
{
    stack_table_copy(table);
    read_copy(table);
}

START_TEST(is_exact_while_all_fit)
{
    static uint64_t expected[KINDS];
    struct stack_table *table = make(KINDS);
    random_seed(1);
    for (int i = 0; i < 50000; i++) {
        uint32_t number = (uint32_t)random_below(KINDS);
        uint64_t weight = 1 + random_below(1000);
        add(table, number, weight);
        expected[number] += weight;
    }
    read_table(table);
    ck_assert_mem_eq(found.of, expected, sizeof expected);
    ck_assert_uint_eq(found.discarded, 0);
}
END_TEST

static const uint32_t capacities[] = {1, 2, 3, 16, 63, 64, 1000};

START_TEST(eviction_keeps_the_total_and_the_heavy)
{
    uint32_t capacity = capacities[_i];
    struct stack_table *table = make(capacity);
    uint64_t total = 1000000;
    add(table, 0, total);
    random_seed(2);
    for (int i = 0; i < 20000; i++) {
        uint64_t weight = 1 + random_below(3);
        add(table, 1 + (uint32_t)random_below(KINDS - 1), weight);
        total += weight;
    }
    read_table(table);
    ck_assert_uint_eq(found.total, total);
    ck_assert_uint_le(found.stacks, capacity);
    ck_assert_uint_gt(found.discarded, 0);
    ck_assert_uint_eq(found.of[0], capacity > 1 ? 1000000 : 0);
}
END_TEST

START_TEST(about_half_is_evicted)
{
    struct stack_table *table = make(1000);
    random_seed(3);
    for (uint32_t number = 0; number <= 1000; number++)
        add(table, number, _i ? 1 + random_below(1000000) : 7);
    read_table(table);
    ck_assert_uint_ge(found.stacks, 350);
    ck_assert_uint_le(found.stacks, 650);
    ck_assert_uint_lt(found.discarded, found.total / (_i ? 2 : 1));
}
END_TEST

START_TEST(handles_outlive_eviction)
{
    static struct stack_handle handles[KINDS];
    struct stack_table *table = make(10);
    for (uint32_t number = 0; number < KINDS; number++)
        handles[number] = add(table, number, 5);
    for (uint32_t number = 0; number < KINDS; number++) {
        stack_table_raise(table, handles[number], &(struct weights){{2}});
        stack_table_lower(table, handles[number], &(struct weights){{6}});
    }
    read_table(table);
    ck_assert_uint_eq(found.total, KINDS);
    ck_assert_uint_eq(found.of[KINDS - 1], 1);
}
END_TEST

/* Against a plain array that copies every level at each mark. The smaller table evicts. */
START_TEST(marks_keep_the_levels_of_their_moment)
{
    enum { STACKS = 40 };
    struct stack_table *table = make(_i ? 8 : STACKS);
    struct stack_handle handles[STACKS];
    uint64_t levels[STACKS] = {0}, marked[STACKS] = {0};
    random_seed(5);
    for (int round = 0; round < 2000; round++) {
        uint32_t number = random_below(STACKS);
        struct stack stack = stack_number(number);
        struct weights level = {
            {[WEIGHT_LEVEL] = levels[number] ? levels[number] : 1 + random_below(99)}};
        if (levels[number])
            stack_table_lower(table, handles[number], &level);
        else
            handles[number] = stack_table_add(table, &stack, &level);
        levels[number] = level.of[WEIGHT_LEVEL] - levels[number];
        if (round % 50 == 0) {
            stack_table_mark(table);
            memcpy(marked, levels, sizeof marked);
        }
        if (round % 70 != 69)
            continue;
        uint64_t total = 0;
        stack_table_copy(table);
        for (const struct stack_entry *entry = NULL;
             (entry = stack_table_next_copied(table, entry));) {
            total += entry->weights.of[WEIGHT_MARKED];
            if (!_i)
                ck_assert_uint_eq(entry->weights.of[WEIGHT_MARKED], marked[number_of(entry)]);
        }
        for (int i = 0; i < STACKS; i++)
            total -= marked[i];
        ck_assert_uint_eq(total, 0);
    }
}
END_TEST

START_TEST(sums_saturate)
{
    struct stack_table *table = make(1);
    add(table, 0, UINT64_MAX - 1);
    add(table, 0, 5);
    read_table(table);
    ck_assert_uint_eq(found.of[0], UINT64_MAX);
    add(table, 1, 9);
    struct stack_handle handle = add(table, 2, 1);
    stack_table_lower(table, handle, &(struct weights){{2}});
    read_table(table);
    ck_assert_uint_eq(found.discarded, UINT64_MAX);
    ck_assert_uint_eq(found.stacks, 0);
}
END_TEST

START_TEST(copy_stands_while_the_table_changes)
{
    struct stack_table *table = make(4);
    add(table, 7, 3);
    stack_table_copy(table);
    for (uint32_t number = 0; number < 100; number++)
        add(table, number, 100);
    stack_table_clear(table, 0);
    read_copy(table);
    ck_assert_uint_eq(found.of[7], 3);
    ck_assert_uint_eq(found.total, 3);
    read_table(table);
    ck_assert_uint_eq(found.total, 0);
}
END_TEST

TCase *stack_table_tests(void)
{
    TCase *tests = tcase_create("stack_table");
    tcase_add_test(tests, is_exact_while_all_fit);
    tcase_add_loop_test(tests, eviction_keeps_the_total_and_the_heavy, 0,
                        sizeof capacities / sizeof *capacities);
    tcase_add_loop_test(tests, about_half_is_evicted, 0, 2);
    tcase_add_test(tests, handles_outlive_eviction);
    tcase_add_loop_test(tests, marks_keep_the_levels_of_their_moment, 0, 2);
    tcase_add_test(tests, sums_saturate);
    tcase_add_test(tests, copy_stands_while_the_table_changes);
    return tests;
}
