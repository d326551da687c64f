/* Wraps a stream of bytes as a gzip file, without compressing it. The checksum at its end lets
 * every reader notice a file that was cut off. Context: anywhere. It calls only the sink. */
#ifndef GMON_GZIP_H
#define GMON_GZIP_H

#include "gmon/gmon.h"

enum { GZIP_HEADER_BYTES = 16 + GMON_SPARE_BYTES, GZIP_BLOCK_BYTES = 0xffff };

struct gzip_writer {
    gmon_sink *sink;
    void *context;
    bool is_bare;
    int error; /* the sink's first; it is not called again */
    uint32_t checksum, total;
    uint32_t remainders[256];
    size_t length;
    unsigned char buffer[GZIP_BLOCK_BYTES];
};

/* `spare_bytes` go in an extra field of the header, which readers pass over. If they are NULL, the
 * stream goes to the sink as it is. */
void gzip_begin(struct gzip_writer *writer, gmon_sink *sink, void *context,
                const void *spare_bytes);

void gzip_flush(struct gzip_writer *writer);

static inline void gzip_put(struct gzip_writer *writer, unsigned char byte)
{
    if (writer->length == sizeof writer->buffer)
        gzip_flush(writer);
    writer->buffer[writer->length++] = byte;
}

/* Returns 0, or the sink's error. */
int gzip_end(struct gzip_writer *writer);

/* Returns the spare bytes of a file's first GZIP_HEADER_BYTES, or NULL if it has none. */
const void *gzip_spare_bytes(const void *header);

#endif
