#include "tool/format/gmon_read.h"

#include "tests/unit/tool/suites.h"

#include <string.h>

struct file {
    size_t width;
    bool is_big_endian;
    unsigned char bytes[256];
    size_t size;
    size_t ends[3]; /* of the records */
};

static void put(struct file *file, size_t bytes, uint64_t value)
{
    for (size_t i = 0; i < bytes; i++)
        file->bytes[file->size++] =
            (unsigned char)(value >> 8 * (file->is_big_endian ? bytes - 1 - i : i));
}

/* The bits of `kind` choose the width and the byte order. */
static struct file example(int kind)
{
    struct file file = {kind & 1 ? 8 : 4, kind & 2, "gmon", 4, {0}};
    const uint64_t header[][2] = {{4, 1}, {4, 4711}, {8, 0}};
    const uint64_t records[][12][2] = {
        {{1, 0},
         {file.width, 0x1000},
         {file.width, 0x100c},
         {4, 3},
         {4, 100},
         {8, 0},
         {8, 0},
         {2, 0},
         {2, 0},
         {2, 258}},
        {{1, 2}, {4, 1}, {file.width, 0x1000}, {file.width, 9}},
        {{1, 1}, {file.width, 0x1002}, {file.width, 0x1009}, {4, UINT32_MAX}},
    };
    for (size_t i = 0; i < COUNT_OF(header); i++)
        put(&file, header[i][0], header[i][1]);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        for (size_t k = 0; records[i][k][0]; k++)
            put(&file, records[i][k][0], records[i][k][1]);
        file.ends[i] = file.size;
    }
    return file;
}

START_TEST(every_width_and_order)
{
    struct file file = example(_i);
    struct gmon_data gmon;
    struct error error;
    ck_assert(gmon_read(file.bytes, file.size, file.width, &gmon, &error));
    ck_assert_uint_eq(gmon.pid, 4711);
    ck_assert_uint_eq(gmon.high, 0x100c);
    ck_assert_uint_eq(gmon.times.count, 1);
    ck_assert_uint_eq(gmon.times.items[0].address, 0x1008);
    ck_assert_int_eq(gmon.times.items[0].nanoseconds, 2580000000);
    ck_assert_uint_eq(gmon.arcs.count, 1);
    ck_assert_uint_eq(gmon.arcs.items[0].from, 0x1002);
    ck_assert_uint_eq(gmon.arcs.items[0].to, 0x1009);
    ck_assert_int_eq(gmon.arcs.items[0].calls, UINT32_MAX);
    gmon_data_free(&gmon);
}

START_TEST(a_cut_inside_a_record_is_noticed)
{
    struct file file = example(_i);
    for (size_t size = 4; size < file.size; size++) {
        void *exact = memcpy(allocate(size, 1), file.bytes, size);
        struct gmon_data gmon;
        struct error error;
        bool is_read = gmon_read(exact, size, file.width, &gmon, &error);
        ck_assert(is_read == (size == file.ends[0] || size == file.ends[1]));
        ck_assert(is_read || strstr(error.cause, "cut off"));
        gmon_data_free(&gmon);
        free(exact);
    }
}

TCase *gmon_read_tests(void)
{
    TCase *tests = tcase_create("gmon_read");
    tcase_add_loop_test(tests, every_width_and_order, 0, 4);
    tcase_add_loop_test(tests, a_cut_inside_a_record_is_noticed, 0, 4);
    return tests;
}
