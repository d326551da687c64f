/* RFC 1952, around the stored blocks of RFC 1951. */
#include "gmon/gzip.h"

#define CRC_POLYNOMIAL 0xedb88320U

enum { DEFLATE = 8, HAS_EXTRA_FIELD = 4, UNIX = 3 };

/* clang-format off */
static const unsigned char opening[GZIP_HEADER_BYTES - GMON_SPARE_BYTES] = {
    0x1f, 0x8b, DEFLATE, HAS_EXTRA_FIELD, 0, 0, 0, 0, 0, UNIX,
    4 + GMON_SPARE_BYTES, 0,      /* the length of the extra field */
    'M', 'C', GMON_SPARE_BYTES, 0 /* the name and length of its one part */
};
/* clang-format on */

static void emit(struct gzip_writer *writer, const void *data, size_t size)
{
    if (!writer->error && size > 0)
        writer->error = writer->sink(writer->context, data, size);
}

static void store_number(unsigned char *place, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        place[i] = (unsigned char)(number >> 8 * i);
}

void gzip_begin(struct gzip_writer *writer, gmon_sink *sink, void *context, const void *spare_bytes)
{
    writer->sink = sink;
    writer->context = context;
    writer->error = 0;
    writer->checksum = ~0U;
    writer->total = 0;
    writer->length = 0;
    writer->is_bare = !spare_bytes;
    if (writer->is_bare)
        return;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? CRC_POLYNOMIAL : 0);
        writer->remainders[byte] = remainder;
    }
    emit(writer, opening, sizeof opening);
    emit(writer, spare_bytes, GMON_SPARE_BYTES);
}

static void write_block(struct gzip_writer *writer, bool is_last)
{
    uint32_t length = (uint32_t)writer->length;
    writer->length = 0;
    if (writer->is_bare) {
        emit(writer, writer->buffer, length);
        return;
    }
    uint32_t checksum = writer->checksum;
    for (size_t i = 0; i < length; i++)
        checksum = checksum >> 8 ^ writer->remainders[(checksum ^ writer->buffer[i]) & 0xff];
    writer->checksum = checksum;
    writer->total += length;

    unsigned char header[5] = {is_last};
    store_number(header + 1, length | ~length << 16);
    emit(writer, header, sizeof header);
    emit(writer, writer->buffer, length);
}

void gzip_flush(struct gzip_writer *writer)
{
    write_block(writer, false);
}

int gzip_end(struct gzip_writer *writer)
{
    unsigned char ending[8];
    write_block(writer, true);
    store_number(ending, ~writer->checksum);
    store_number(ending + 4, writer->total);
    if (!writer->is_bare)
        emit(writer, ending, sizeof ending);
    return writer->error;
}

const void *gzip_spare_bytes(const void *header)
{
    const unsigned char *bytes = header;
    for (size_t i = 0; i < sizeof opening; i++)
        if (bytes[i] != opening[i])
            return NULL;
    return bytes + sizeof opening;
}
