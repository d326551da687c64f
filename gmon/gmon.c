#include "gmon/gmon.h"

enum { FORMAT_VERSION = 1, TAG_HISTOGRAM = 0, TAG_ARC = 1 };

static const char magic[4] = {'g', 'm', 'o', 'n'};

static void flush(struct gmon_writer *writer)
{
    if (!writer->error && writer->length > 0)
        writer->error = writer->sink(writer->context, writer->buffer, writer->length);
    writer->length = 0;
}

/* Returns the next `size` bytes of the file, to be filled in. */
static unsigned char *claim(struct gmon_writer *writer, size_t size)
{
    if (sizeof writer->buffer - writer->length < size)
        flush(writer);
    writer->length += size;
    return writer->buffer + writer->length - size;
}

static inline void put(struct gmon_writer *writer, const void *data, size_t size)
{
    __builtin_memcpy(claim(writer, size), data, size);
}

#define PUT(writer, type, value) put((writer), &(type){(type)(value)}, sizeof(type))

static void put_empty_bins(struct gmon_writer *writer, size_t bins)
{
    for (; bins >= 4 && !writer->error; bins -= 4)
        PUT(writer, uint64_t, 0);
    for (; bins > 0 && !writer->error; bins--)
        PUT(writer, uint16_t, 0);
}

void gmon_begin(struct gmon_writer *writer, gmon_sink *sink, void *context, const void *spare_bytes)
{
    writer->sink = sink;
    writer->context = context;
    writer->error = 0;
    writer->has_arcs = false;
    writer->length = 0;
    put(writer, magic, sizeof magic);
    PUT(writer, uint32_t, FORMAT_VERSION);
    put(writer, spare_bytes, GMON_SPARE_BYTES);
}

static uint64_t take_units(const struct gmon_histogram *range, size_t i, uint64_t *carried)
{
    if (!range->amount)
        return range->samples[i].count;
    uint64_t amount = *carried + range->amount(&range->samples[i], range->context);
    *carried = amount % range->per_unit;
    return amount / range->per_unit;
}

/* Writes one record with what each bin holds beyond `written`. True if some bin has more left. */
static bool put_layer(struct gmon_writer *writer, const struct gmon_histogram *range,
                      uint64_t written, uint64_t *carried)
{
    static const char dimension[15] = "seconds";
    size_t bins = (range->high - range->low) / GMON_BIN_BYTES;
    PUT(writer, uint8_t, TAG_HISTOGRAM);
    PUT(writer, uintptr_t, range->low);
    PUT(writer, uintptr_t, range->high);
    PUT(writer, uint32_t, bins);
    PUT(writer, uint32_t, range->rate);
    put(writer, dimension, sizeof dimension);
    PUT(writer, char, 's');

    bool more = false;
    size_t next_bin = 0;
    for (size_t i = 0; i < range->length;) {
        size_t bin = (range->samples[i].to - range->low) / GMON_BIN_BYTES;
        uint64_t units = 0;
        for (; i < range->length && (range->samples[i].to - range->low) / GMON_BIN_BYTES == bin;
             i++)
            units += take_units(range, i, carried);
        units = units > written ? units - written : 0;
        more |= units > UINT16_MAX;
        put_empty_bins(writer, bin - next_bin);
        PUT(writer, uint16_t, units > UINT16_MAX ? UINT16_MAX : units);
        next_bin = bin + 1;
    }
    put_empty_bins(writer, bins - next_bin);
    return more;
}

/* gprof sums records of the same range, which is how a bin holds more than 16 bits. */
static void put_range(struct gmon_writer *writer, const struct gmon_histogram *range,
                      uint64_t *carried)
{
    uint64_t at_start = *carried;
    for (uint64_t written = 0; put_layer(writer, range, written, carried) && !writer->error;) {
        written += UINT16_MAX;
        *carried = at_start;
    }
}

/* gprof rejects ranges that partly overlap, across files too, so they lie on a fixed grid. It also
 * needs one range at least. */
static void put_sparse(struct gmon_writer *writer, const struct gmon_histogram *all,
                       uint64_t *carried)
{
    size_t done = 0;
    do {
        struct gmon_histogram range = *all;
        range.length = 0;
        if (all->length > 0) {
            range.samples = &all->samples[done];
            range.low = range.samples[0].to;
        }
        range.low -= range.low % GMON_SPARSE_RANGE_BYTES;
        range.high = range.low + GMON_SPARSE_RANGE_BYTES;
        for (; done < all->length && all->samples[done].to < range.high; done++)
            range.length++;
        put_range(writer, &range, carried);
    } while (done < all->length);
}

void gmon_write_histogram(struct gmon_writer *writer, const struct gmon_histogram *histogram)
{
    struct gmon_histogram whole = *histogram;
    uint64_t carried = whole.per_unit / 2;
    whole.low -= whole.low % GMON_BIN_BYTES;
    whole.high += whole.high % GMON_BIN_BYTES;
    if (whole.high > whole.low && whole.high - whole.low <= GMON_DENSE_CODE_BYTES)
        put_range(writer, &whole, &carried);
    else
        put_sparse(writer, &whole, &carried);
}

/* gprof sums repeated arcs, which is how a count holds more than 32 bits. */
void gmon_write_arc(struct gmon_writer *writer, const struct gmon_count *arc)
{
    uint64_t left = arc->count;
    do {
        uint32_t part = left > UINT32_MAX ? UINT32_MAX : (uint32_t)left;
        PUT(writer, uint8_t, TAG_ARC);
        PUT(writer, uintptr_t, arc->from);
        PUT(writer, uintptr_t, arc->to);
        PUT(writer, uint32_t, part);
        left -= part;
    } while (left > 0 && !writer->error);
    writer->has_arcs = true;
}

int gmon_end(struct gmon_writer *writer)
{
    if (!writer->has_arcs) /* gprof -q refuses a file without any */
        gmon_write_arc(writer, &(struct gmon_count){0, 0, 0});
    flush(writer);
    return writer->error;
}

const void *gmon_spare_bytes(const void *header)
{
    const char *bytes = header;
    for (size_t i = 0; i < sizeof magic; i++)
        if (bytes[i] != magic[i])
            return NULL;
    return bytes + GMON_HEADER_BYTES - GMON_SPARE_BYTES;
}
