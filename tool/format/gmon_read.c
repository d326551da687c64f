#include "tool/format/gmon_read.h"

#include "gmon/gmon.h"

#include <string.h>

enum { MAGIC_BYTES = 4, FORMAT_VERSION = 1, DIMENSION_BYTES = 16 };
enum { RECORD_HISTOGRAM, RECORD_ARC, RECORD_BLOCKS };

struct cursor {
    const unsigned char *next, *end;
    size_t address_bytes;
    bool is_big_endian;
};

static bool has(const struct cursor *cursor, uint64_t bytes, struct error *error)
{
    if (bytes > (uint64_t)(cursor->end - cursor->next))
        return FAIL(error, "cut off: the gmon.out ends inside a record");
    return true;
}

/* The caller has made sure that the bytes are there. */
static uint64_t take(struct cursor *cursor, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | cursor->next[cursor->is_big_endian ? i : bytes - 1 - i];
    cursor->next += bytes;
    return value;
}

/* glibc has a bin for each 4 bytes and a few more, and does not spread them evenly as the header
 * suggests: it multiplies an address, in units of 2 bytes, by a scale that is cut to 16 bits. The
 * difference grows to several bins, which is enough to reach the function before. */
static uint64_t bin_start(uint64_t code_bytes, uint64_t bins, uint64_t bin)
{
    enum { GLIBC_BIN_BYTES = 4, MOST_SPARE_BYTES = 16, ONE_TO_ONE = 0x10000 };
    if (2 * bins < code_bytes && bins * GLIBC_BIN_BYTES - code_bytes <= MOST_SPARE_BYTES) {
        uint64_t scale = (uint64_t)((float)(2 * bins) / (float)code_bytes * ONE_TO_ONE);
        return 2 * ((bin * ONE_TO_ONE + scale - 1) / scale);
    }
    return code_bytes / bins * bin + (code_bytes % bins * bin + bins / 2) / bins;
}

static bool read_histogram(struct cursor *cursor, struct gmon_data *gmon, struct error *error)
{
    if (!has(cursor, 2 * cursor->address_bytes + 8 + DIMENSION_BYTES, error))
        return false;
    uint64_t low = take(cursor, cursor->address_bytes);
    uint64_t high = take(cursor, cursor->address_bytes);
    uint64_t bins = take(cursor, 4);
    uint64_t rate = take(cursor, 4);
    cursor->next += DIMENSION_BYTES;
    if (high < low)
        return FAIL(error, "corrupt gmon.out: a histogram ends before it starts");
    if (!has(cursor, 2 * bins, error))
        return false;
    gmon->high = MAX(gmon->high, high);
    if (gmon->rate == 0)
        gmon->rate = (uint32_t)rate;

    for (uint64_t bin = 0; bin < bins; bin++) {
        uint64_t units = take(cursor, 2);
        if (units == 0)
            continue;
        if (rate == 0)
            return FAIL(error, "corrupt gmon.out: a histogram has samples and no rate");
        uint64_t start = bin_start(high - low, bins, bin);
        ARRAY_ADD(gmon->times,
                  (struct gmon_time){low + start, bin_start(high - low, bins, bin + 1) - start,
                                     (int64_t)(units * 1000000000 / rate)});
    }
    return true;
}

static bool read_arc(struct cursor *cursor, struct gmon_data *gmon, struct error *error)
{
    if (!has(cursor, 2 * cursor->address_bytes + 4, error))
        return false;
    struct gmon_arc arc;
    arc.from = take(cursor, cursor->address_bytes);
    arc.to = take(cursor, cursor->address_bytes);
    arc.calls = (int64_t)take(cursor, 4);
    gmon->is_unsampled |= arc.from == GMON_UNSAMPLED_FROM && arc.to == 0 && arc.calls == 0;
    if (arc.calls > 0)
        ARRAY_ADD(gmon->arcs, arc);
    return true;
}

static bool skip_blocks(struct cursor *cursor, struct error *error)
{
    if (!has(cursor, 4, error))
        return false;
    uint64_t bytes = take(cursor, 4) * 2 * cursor->address_bytes;
    if (!has(cursor, bytes, error))
        return false;
    cursor->next += bytes;
    return true;
}

static bool read_header(struct cursor *cursor, struct gmon_data *gmon, struct error *error)
{
    if (cursor->end - cursor->next <= GMON_HEADER_BYTES)
        return FAIL(error, "cut off: the gmon.out has no records");
    cursor->next += MAGIC_BYTES;
    gmon->is_big_endian = cursor->is_big_endian = cursor->next[0] == 0;
    if (take(cursor, 4) != FORMAT_VERSION)
        return FAIL(error, "a gmon.out of an unknown version");
    gmon->pid = (uint32_t)take(cursor, 4);
    cursor->next += GMON_SPARE_BYTES - 4;
    return true;
}

static bool read_record(struct cursor *cursor, struct gmon_data *gmon, struct error *error)
{
    unsigned kind = (unsigned)take(cursor, 1);
    switch (kind) {
    case RECORD_HISTOGRAM: return read_histogram(cursor, gmon, error);
    case RECORD_ARC: return read_arc(cursor, gmon, error);
    case RECORD_BLOCKS: return skip_blocks(cursor, error);
    default: return FAIL(error, "corrupt gmon.out: a record of the unknown kind %u", kind);
    }
}

bool gmon_has_magic(const void *data, size_t size)
{
    return size >= MAGIC_BYTES && memcmp(data, "gmon", MAGIC_BYTES) == 0;
}

bool gmon_read(const void *data, size_t size, size_t address_bytes, struct gmon_data *gmon,
               struct error *error)
{
    *gmon = (struct gmon_data){0};
    if (!gmon_has_magic(data, size))
        return FAIL(error, "not a gmon.out");
    struct cursor cursor = {data, (const unsigned char *)data + size, address_bytes, false};
    bool is_good = read_header(&cursor, gmon, error);
    while (is_good && cursor.next < cursor.end)
        is_good = read_record(&cursor, gmon, error);
    if (!is_good)
        gmon_data_free(gmon);
    return is_good;
}

void gmon_data_free(struct gmon_data *gmon)
{
    free(gmon->times.items);
    free(gmon->arcs.items);
    *gmon = (struct gmon_data){0};
}
