#include "gmon/gmon.h"

#include "tests/unit/suites.h"

#include <string.h>

enum { SAMPLES = 200, ARCS = 5000, RATE = 777, LOW = 0x1001, PER_UNIT = 4 };

static struct gmon_writer writer;
static struct gmon_count samples[SAMPLES], arcs[ARCS];
static unsigned char file[40 << 20];
static size_t length, position, sink_calls, failing_call;

static uint64_t (*amount)(const struct gmon_count *, const void *);

static int sink(void *context, const void *data, size_t size)
{
    (void)context;
    if (++sink_calls == failing_call)
        return -5;
    ck_assert_uint_le(length + size, sizeof file);
    memcpy(file + length, data, size);
    length += size;
    return 0;
}

static int write_file(uintptr_t code_bytes, size_t sample_count, size_t arc_count)
{
    uintptr_t address = LOW;
    for (size_t i = 0; i < sample_count; i++) {
        samples[i] = (struct gmon_count){0, address, 1 + random_below(i % 50 ? 100 : 200000)};
        address += 1 + random_below(i % 2 ? 2 : code_bytes / sample_count);
    }
    for (size_t i = 0; i < arc_count; i++)
        arcs[i] = (struct gmon_count){i, i + 1, 1 + random_below(i % 9 ? 100 : UINT64_C(1) << 35)};

    length = position = sink_calls = 0;
    gmon_begin(&writer, sink, NULL, "twelve bytes");
    gmon_write_histogram(&writer, &(struct gmon_histogram){LOW, LOW + code_bytes, RATE, samples,
                                                           sample_count, amount, NULL, PER_UNIT});
    for (size_t i = 0; i < arc_count; i++)
        gmon_write_arc(&writer, &arcs[i]);
    return gmon_end(&writer);
}

/* This CPU is little-endian, as all that the runtime supports are. */
static uint64_t take(size_t size)
{
    uint64_t value = 0;
    memcpy(&value, file + position, size);
    position += size;
    return value;
}

/* Takes each bin's units away from the samples that fall in it. */
static void read_histogram(size_t sample_count, uintptr_t range_bytes)
{
    uintptr_t low = take(sizeof low);
    uintptr_t high = take(sizeof high);
    ck_assert_uint_eq(high - low, range_bytes);
    ck_assert_uint_eq(low % (range_bytes == GMON_SPARSE_RANGE_BYTES ? range_bytes : 2), 0);
    ck_assert_uint_eq(take(4), (high - low) / 2);
    ck_assert_uint_eq(take(4), RATE);
    ck_assert_mem_eq(file + position, "seconds\0\0\0\0\0\0\0\0s", 16);
    position += 16;

    uint64_t unexplained = 0;
    for (uintptr_t bin = low; bin < high; bin += 2) {
        uint64_t units = take(2);
        for (size_t i = 0; i < sample_count && units > 0; i++) {
            uint64_t share = samples[i].to / 2 == bin / 2 ? samples[i].count : 0;
            share = share < units ? share : units;
            samples[i].count -= share;
            units -= share;
        }
        unexplained += units;
    }
    ck_assert_uint_eq(unexplained, 0);
}

static void expect_file_holds(size_t sample_count, size_t arc_count, uintptr_t range_bytes)
{
    ck_assert_mem_eq(file, "gmon\1\0\0\0twelve bytes", GMON_HEADER_BYTES);
    ck_assert_ptr_eq(gmon_spare_bytes(file), file + 8);
    size_t records[2] = {0, 0};
    for (position = GMON_HEADER_BYTES; position < length;) {
        uint64_t tag = take(1);
        ck_assert_uint_le(tag, 1);
        records[tag]++;
        if (tag == 0) {
            read_histogram(sample_count, range_bytes);
            continue;
        }
        uintptr_t from = take(sizeof from);
        ck_assert_uint_eq(take(sizeof from), arc_count ? from + 1 : 0);
        arcs[from].count -= take(4);
    }
    ck_assert_uint_eq(position, length);
    ck_assert(records[0] > 0 && records[1] > 0);
    for (size_t i = 0; i < sample_count; i++)
        ck_assert_uint_eq(samples[i].count, 0);
    for (size_t i = 0; i < arc_count; i++)
        ck_assert_uint_eq(arcs[i].count, 0);
}

static const struct {
    uintptr_t code_bytes, range_bytes;
} sizes[] = {
    {1000, 1002},
    {300001, 300002},
    {GMON_DENSE_CODE_BYTES - 1, GMON_DENSE_CODE_BYTES},
    {GMON_DENSE_CODE_BYTES, GMON_SPARSE_RANGE_BYTES},
    {100000000, GMON_SPARSE_RANGE_BYTES},
};

START_TEST(file_reads_back)
{
    random_seed((uint64_t)_i);
    ck_assert_int_eq(write_file(sizes[_i].code_bytes, SAMPLES, ARCS), 0);
    expect_file_holds(SAMPLES, ARCS, sizes[_i].range_bytes);
}
END_TEST

/* In turn, a part of a unit too much and too little. Without the carry, half would lose a unit. */
static uint64_t uneven_amount(const struct gmon_count *sample, const void *unused)
{
    (void)unused;
    size_t turn = (size_t)(sample - samples) % 2;
    return sample->count * PER_UNIT + (turn ? 0 : 1) - turn;
}

START_TEST(parts_of_a_unit_are_carried)
{
    random_seed((uint64_t)_i);
    amount = uneven_amount;
    ck_assert_int_eq(write_file(sizes[_i].code_bytes, SAMPLES, ARCS), 0);
    expect_file_holds(SAMPLES, ARCS, sizes[_i].range_bytes);
}
END_TEST

START_TEST(empty_file_has_both_kinds_of_record)
{
    ck_assert_int_eq(write_file(sizes[_i].code_bytes, 0, 0), 0);
    expect_file_holds(0, 0, sizes[_i].range_bytes);
}
END_TEST

START_TEST(each_write_failing_ends_the_writing)
{
    random_seed(1);
    write_file(100000, SAMPLES, ARCS);
    size_t calls = sink_calls;
    ck_assert_uint_gt(calls, 3);
    for (failing_call = 1; failing_call <= calls; failing_call++) {
        random_seed(1);
        ck_assert_int_eq(write_file(100000, SAMPLES, ARCS), -5);
        ck_assert_uint_eq(sink_calls, failing_call);
    }
}
END_TEST

START_TEST(other_files_have_no_spare_bytes)
{
    ck_assert_ptr_null(gmon_spare_bytes("\177ELF................"));
}
END_TEST

TCase *gmon_tests(void)
{
    TCase *tests = tcase_create("gmon");
    tcase_add_loop_test(tests, file_reads_back, 0, sizeof sizes / sizeof *sizes);
    tcase_add_loop_test(tests, parts_of_a_unit_are_carried, 0, sizeof sizes / sizeof *sizes);
    tcase_add_loop_test(tests, empty_file_has_both_kinds_of_record, 0,
                        sizeof sizes / sizeof *sizes);
    tcase_add_test(tests, each_write_failing_ends_the_writing);
    tcase_add_test(tests, other_files_have_no_spare_bytes);
    return tests;
}
