/* Unwind data, well made and corrupt. The sanitizers watch that nothing outside it is read. */
#include "libmcount/unwind/expression.h"
#include "libmcount/unwind/rules.h"
#include "tests/unit/suites.h"

#include <stdlib.h>
#include <string.h>

enum { CODE = 0x1000, CODE_BYTES = 0x200, ENTRIES = 20, FDE = ENTRIES + 24 };
enum { CIE_VERSION = ENTRIES + 8, LETTERS, AFTER_EXPRESSION = FDE + 30 };

#define U32(value) (value) & 0xff, (value) >> 8 & 0xff, (value) >> 16 & 0xff, (value) >> 24 & 0xff

/* clang-format off */
static const unsigned char sample[] = {
    1, 0x1b, 0x03, 0x3b, U32(ENTRIES - 4), U32(1), U32(CODE), U32(FDE),
    /* CIE: steps of 1 and -8, return address in 3; the CFA is register 1 plus 8 */
    U32(20), U32(0), 1, 'z', 'R', 0, 1, 0x78, 3, 1, 0x1b, 0x0c, 1, 8, 0x83, 1, 0, 0,
    U32(36), U32(FDE + 4 - ENTRIES), U32(CODE - (FDE + 8)), U32(CODE_BYTES), 0,
    0x41, 0x0e, 16, 0x82, 2,       /* at 1: offset 16, register 2 at -16 */
    0x0a, 0x02, 0x7f, 0xc2,        /* remember; at 0x80: restore register 2 */
    0x0f, 2, 0x71, 4,              /*   the CFA is an expression */
    0x03, 0x80, 0, 0x0b,           /* at 0x100: as remembered */
    0x44, 0x07, 3, 0x09, 0, 2,     /* at 0x104: no return address; register 0 is in 2 */
};
/* clang-format on */

static struct eh_frame tables;
static struct rules rules;

static enum unwind_data look_up(const unsigned char *data, size_t size, uintptr_t offset)
{
    static struct rules_scratch scratch;
    tables.entries = (struct bytes){(uintptr_t)data, (uintptr_t)data + size, false};
    eh_frame_open(&tables, tables.entries);
    return rules_find(&tables, (uintptr_t)data + offset, &rules, &scratch);
}

static bool find(const unsigned char *data, size_t size, uintptr_t offset)
{
    return look_up(data, size, offset) == UNWIND_FOUND;
}

/* Looks in a copy of the sample that has other bytes at one place. */
#define LOOK_UP_WITH(offset, place, ...) \
    look_up_with(offset, place, (unsigned char[]){__VA_ARGS__}, sizeof((char[]){__VA_ARGS__}))

static enum unwind_data look_up_with(uintptr_t offset, size_t place, const void *bytes, size_t size)
{
    static unsigned char copy[sizeof sample];
    memcpy(copy, sample, sizeof sample);
    memcpy(copy + place, bytes, size);
    return look_up(copy, sizeof copy, offset);
}

START_TEST(rules_follow_the_address)
{
    ck_assert(!find(sample, sizeof sample, CODE - 1));
    ck_assert(!find(sample, sizeof sample, CODE + CODE_BYTES));
    ck_assert(find(sample, sizeof sample, CODE));
    ck_assert(rules.cfa_register == 1 && rules.cfa_offset == 8 && rules.return_register == 3);
    ck_assert(rules.kinds[3] == RULE_AT_OFFSET && rules.values[3] == -8);
    ck_assert(rules.kinds[2] == RULE_SAME);
    ck_assert(find(sample, sizeof sample, CODE + 0x7f));
    ck_assert(rules.cfa_offset == 16 && rules.kinds[2] == RULE_AT_OFFSET && rules.values[2] == -16);
    ck_assert(find(sample, sizeof sample, CODE + 0x80));
    ck_assert(rules.cfa_register == CFA_IS_EXPRESSION && rules.kinds[2] == RULE_SAME);
    ck_assert_mem_eq(sample + rules.cfa_expression, "\2\x71\4", 3);
    ck_assert(find(sample, sizeof sample, CODE + 0x100));
    ck_assert(rules.cfa_register == 1 && rules.cfa_offset == 16 && rules.values[2] == -16);
    ck_assert(find(sample, sizeof sample, CODE + CODE_BYTES - 1));
    ck_assert(rules.kinds[3] == RULE_UNDEFINED && rules.kinds[0] == RULE_REGISTER);
}
END_TEST

START_TEST(register_after_an_expression_has_the_offset_from_before)
{
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 0x80, AFTER_EXPRESSION, 0x0d, 2, 0x41), UNWIND_FOUND);
    ck_assert(rules.cfa_register == 2 && rules.cfa_offset == 16);
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 0x80, AFTER_EXPRESSION, 0x0e, 24, 0x41), UNWIND_FOUND);
    ck_assert(rules.cfa_register == CFA_IS_EXPRESSION && rules.cfa_offset == 24);
    ck_assert_mem_eq(sample + rules.cfa_expression, "\2\x71\4", 3);
}
END_TEST

START_TEST(unreadable_data_is_not_taken_for_missing)
{
    ck_assert_int_eq(look_up(sample, sizeof sample, CODE - 1), UNWIND_MISSING);
    ck_assert_int_eq(look_up(sample, sizeof sample, CODE + CODE_BYTES), UNWIND_MISSING);
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 0x80, AFTER_EXPRESSION, 0x2c, 0x2d, 0x41), UNWIND_FOUND);
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 0x80, AFTER_EXPRESSION, 0x3f), UNWIND_UNREADABLE);
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 0x7f, AFTER_EXPRESSION, 0x3f), UNWIND_FOUND);
    ck_assert_int_eq(LOOK_UP_WITH(CODE, CIE_VERSION, 9), UNWIND_UNREADABLE);
    ck_assert_int_eq(LOOK_UP_WITH(CODE, LETTERS, 'z', '?'), UNWIND_UNREADABLE);
}
END_TEST

START_TEST(records_are_searched_without_an_index)
{
    enum { ENCODINGS = 2, OMITTED = 0xff };
    ck_assert_int_eq(LOOK_UP_WITH(CODE + 1, ENCODINGS, OMITTED, OMITTED), UNWIND_FOUND);
    ck_assert_int_eq(rules.cfa_offset, 16);
    ck_assert_int_eq(LOOK_UP_WITH(CODE - 1, ENCODINGS, OMITTED, OMITTED), UNWIND_MISSING);
}
END_TEST

START_TEST(version_4_of_the_common_entry)
{
    ck_assert_int_eq(LOOK_UP_WITH(CODE, CIE_VERSION, 4, 'z', 'R', 0, sizeof(uintptr_t), 0, 1, 0x78,
                                  3, 1, 0x1b, 0x0c, 1, 8, 0x83, 1),
                     UNWIND_FOUND);
    ck_assert(rules.cfa_offset == 8 && rules.return_register == 3 && rules.values[3] == -8);
}
END_TEST

START_TEST(corrupt_data_gives_usable_rules_or_none)
{
    int found = 0;
    random_seed(6);
    for (int round = 0; round < 200000; round++) {
        size_t size = round % 10 ? sizeof sample : 1 + random_below(sizeof sample);
        unsigned char *data = memcpy(malloc(size), sample, size);
        for (uint64_t left = 1 + random_below(4); left > 0; left--)
            data[random_below(size)] = (unsigned char)random_below(random_below(2) ? 256 : 24);
        if (find(data, size, CODE + random_below(CODE_BYTES))) {
            found++;
            if (rules.return_register >= ARCH_REGISTERS ||
                (rules.cfa_register >= ARCH_REGISTERS && rules.cfa_register != CFA_IS_EXPRESSION))
                ck_abort_msg("round %d", round);
        }
        free(data);
    }
    ck_assert_int_gt(found, 10000);
}
END_TEST

static uintptr_t registers[ARCH_REGISTERS];

static bool evaluate(const void *code, size_t size, uintptr_t *value)
{
    struct probe probe = {0};
    return expression_evaluate((struct bytes){(uintptr_t)code, (uintptr_t)code + size, false},
                               registers, &probe, value);
}

#define EXPECT(expected, ...)                                                             \
    do {                                                                                  \
        const unsigned char code[] = {sizeof((char[]){__VA_ARGS__}), __VA_ARGS__};        \
        uintptr_t value = 100;                                                            \
        ck_assert_uint_eq(evaluate(code, sizeof code, &value) ? value : 999, (expected)); \
    } while (0)

START_TEST(expressions)
{
    static const uintptr_t memory[] = {7, 8};
    registers[1] = (uintptr_t)(memory + 2);
    registers[2] = 0x100b;
    EXPECT(8, 0x71, 0x80 - sizeof(uintptr_t), 0x06);
    EXPECT(108, 0x72, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22); /* as in a linkage table */
    EXPECT(97, 0x09, 0x7f, 0x13, 0x11, 0x7d, 0x22);
    EXPECT(10005, 0x12, 0x1e, 0x23, 5);
    EXPECT(999, 0x06); /* an unreadable address */
    EXPECT(999, 0x22); /* too few values */
    EXPECT(999, 0x9c); /* an operation that has no place in unwind data */
    EXPECT(999, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12);
}
END_TEST

START_TEST(registers_and_memory_in_expressions)
{
    static const _Alignas(8) unsigned char memory[16] = {[6] = 1, 2, 3, 4};
    registers[1] = (uintptr_t)memory;
    registers[2] = 5;
    EXPECT(140, 0x92, 2, 0, 0x38, 0x1e, 0x22); /* as for scalable vectors */
    EXPECT(999, 0x92, ARCH_REGISTERS, 0);
    EXPECT(2, 0x71, 7, 0x94, 1);
    EXPECT(0x04030201, 0x71, 6, 0x94, 4);
    EXPECT(999, 0x71, 0, 0x94, 9);
}
END_TEST

START_TEST(arithmetic_in_expressions)
{
    EXPECT(-(uintptr_t)14, 0x1f, 0x37, 0x1b); /* -100 / 7 */
    EXPECT(-(uintptr_t)100, 0x11, 0x7f, 0x1b);
    EXPECT(2, 0x37, 0x1d);
    EXPECT(999, 0x30, 0x1b);
    EXPECT(999, 0x30, 0x1d);
    EXPECT(25, 0x1f, 0x32, 0x26, 0x19); /* abs(-100 >> 2) */
    EXPECT(~(uintptr_t)97, 0x35, 0x27, 0x20);
    EXPECT(1, 0x12, 0x29);
    EXPECT(0, 0x12, 0x2e);
    EXPECT(1, 0x11, 0x7f, 0x2b);
    EXPECT(1, 0x12, 0x2c);
    EXPECT(0, 0x12, 0x2d);
}
END_TEST

START_TEST(order_and_branches_in_expressions)
{
    EXPECT(100, 0x31, 0x14);
    EXPECT(100, 0x31, 0x32, 0x15, 2);
    EXPECT(999, 0x15, 1);
    EXPECT(-(uintptr_t)99, 0x31, 0x16, 0x1c);
    EXPECT(99, 0x31, 0x32, 0x17, 0x1c);
    EXPECT(2, 0x31, 0x32, 0x17, 0x13, 0x13);
    EXPECT(100, 0x2f, 1, 0, 0x31, 0x96);
    EXPECT(0, 0x13, 0x33, 0x31, 0x1c, 0x12, 0x28, 0xfa, 0xff); /* counts down from 3 */
    EXPECT(999, 0x2f, 0xfd, 0xff);                             /* for ever */
    EXPECT(999, 0x2f, 0xfc, 0xff);                             /* to before its start */
    EXPECT(999, 0x2f, 1, 0);                                   /* past its end */
}
END_TEST

TCase *unwind_tests(void)
{
    TCase *tests = tcase_create("unwind");
    tcase_add_test(tests, rules_follow_the_address);
    tcase_add_test(tests, register_after_an_expression_has_the_offset_from_before);
    tcase_add_test(tests, unreadable_data_is_not_taken_for_missing);
    tcase_add_test(tests, records_are_searched_without_an_index);
    tcase_add_test(tests, version_4_of_the_common_entry);
    tcase_add_test(tests, corrupt_data_gives_usable_rules_or_none);
    tcase_add_test(tests, expressions);
    tcase_add_test(tests, registers_and_memory_in_expressions);
    tcase_add_test(tests, arithmetic_in_expressions);
    tcase_add_test(tests, order_and_branches_in_expressions);
    return tests;
}
