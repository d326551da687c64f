#include "tool/format/gzip.h"

#include "tool/base/memory.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, BUFFER_BYTES = 64 << 10, LEVEL = 4, MEMORY_LEVEL = 8 };

struct gzip_writer {
    FILE *stream;
    z_stream zlib;
    size_t length;
    unsigned char pending[BUFFER_BYTES]; /* zlib is slow to take a few bytes at a time */
};

bool gzip_has_magic(const void *data, size_t size)
{
    return size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0;
}

static bool expand(z_stream *zlib, size_t most_mib, struct bytes *plain, struct error *error)
{
    size_t most = most_mib << 20;
    for (size_t capacity = 0;;) {
        if (plain->size == capacity) {
            capacity = MIN(2 * capacity + BUFFER_BYTES, most + 1);
            plain->data = reallocate(plain->data, capacity, 1);
        }
        zlib->next_out = plain->data + plain->size;
        zlib->avail_out = (uInt)(capacity - plain->size);
        int status = inflate(zlib, Z_NO_FLUSH);
        plain->size = capacity - zlib->avail_out;
        if (plain->size > most)
            return FAIL(error, "too large: over %zu MiB when decompressed", most_mib);
        if (status == Z_STREAM_END && zlib->avail_in == 0)
            return true;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status == Z_BUF_ERROR)
            return FAIL(error, "cut off: the compressed data ends early");
        else if (status != Z_OK)
            return FAIL(error, "corrupt compressed data: %s",
                        zlib->msg ? zlib->msg : zError(status));
    }
}

bool gzip_expand(const void *data, size_t size, size_t most_mib, struct bytes *plain,
                 struct error *error)
{
    z_stream zlib = {.next_in = data, .avail_in = (uInt)size};
    if (inflateInit2(&zlib, GZIP_WINDOW) != Z_OK)
        out_of_memory();
    *plain = (struct bytes){0};
    bool is_whole = expand(&zlib, most_mib, plain, error);
    inflateEnd(&zlib);
    return is_whole;
}

struct gzip_writer *gzip_begin(FILE *stream)
{
    struct gzip_writer *writer = allocate(1, sizeof *writer);
    writer->stream = stream;
    if (deflateInit2(&writer->zlib, LEVEL, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return writer;
}

static void compress_pending(struct gzip_writer *writer, int flush)
{
    unsigned char packed[BUFFER_BYTES];
    writer->zlib.next_in = writer->pending;
    writer->zlib.avail_in = (uInt)writer->length;
    do {
        writer->zlib.next_out = packed;
        writer->zlib.avail_out = sizeof packed;
        deflate(&writer->zlib, flush);
        fwrite(packed, 1, sizeof packed - writer->zlib.avail_out, writer->stream);
    } while (writer->zlib.avail_out == 0);
    writer->zlib.next_out = NULL;
    writer->length = 0;
}

void gzip_write(struct gzip_writer *writer, const void *data, size_t size)
{
    for (const unsigned char *next = data; size > 0;) {
        size_t room = sizeof writer->pending - writer->length;
        size_t part = MIN(size, room);
        memcpy(writer->pending + writer->length, next, part);
        writer->length += part;
        next += part;
        size -= part;
        if (part == room)
            compress_pending(writer, Z_NO_FLUSH);
    }
}

size_t gzip_end(struct gzip_writer *writer)
{
    compress_pending(writer, Z_FINISH);
    size_t size = writer->zlib.total_in;
    deflateEnd(&writer->zlib);
    free(writer);
    return size;
}
