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
    ck_assert_msg(gmon_read(file.bytes, file.size, file.width, &gmon, &error), "%s", error.cause);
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
        ck_assert_msg(is_read == (size == file.ends[0] || size == file.ends[1]), "at %zu", size);
        ck_assert_msg(is_read || strstr(error.cause, "cut off"), "at %zu: %s", size, error.cause);
        gmon_data_free(&gmon);
        free(exact);
    }
}

/* The sizes are those of glibc's file for Lua, and the formula is that of profil(3). */
START_TEST(glibcs_bins_hold_their_addresses)
{
    enum { CODE_BYTES = 207176, BINS = 51796, SCALE = 32769, HEADER_BYTES = 53 };
    struct file header = {.bytes = "gmon", .size = 4};
    const uint64_t fields[][2] = {{4, 1}, {8, 0},          {4, 0},    {1, 0},
                                  {4, 0}, {4, CODE_BYTES}, {4, BINS}, {4, 100}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(&header, fields[i][0], fields[i][1]);
    unsigned char *bytes = allocate(HEADER_BYTES + 2 * BINS, 1);
    memcpy(bytes, header.bytes, header.size);
    for (size_t bin = 0; bin < BINS; bin++)
        bytes[HEADER_BYTES + 2 * bin] = 1;
    struct gmon_data gmon;
    struct error error;
    ck_assert_msg(gmon_read(bytes, HEADER_BYTES + 2 * BINS, 4, &gmon, &error), "%s", error.cause);
    ck_assert_uint_eq(gmon.times.count, BINS);
    size_t misplaced = 0;
    for (uint64_t address = 0; address < CODE_BYTES; address++) {
        const struct gmon_time *bin = &gmon.times.items[address / 2 * SCALE / 65536];
        misplaced += address - bin->address >= bin->bytes;
    }
    ck_assert_uint_eq(misplaced, 0);
    gmon_data_free(&gmon);
    free(bytes);
}

TCase *gmon_read_tests(void)
{
    TCase *tests = tcase_create("gmon_read");
    tcase_add_loop_test(tests, every_width_and_order, 0, 4);
    tcase_add_loop_test(tests, a_cut_inside_a_record_is_noticed, 0, 4);
    tcase_add_test(tests, glibcs_bins_hold_their_addresses);
    return tests;
}
