/* gzip, in memory for reading and as a stream for writing. */
#ifndef TOOL_FORMAT_GZIP_H
#define TOOL_FORMAT_GZIP_H

#include "tool/base/message.h"

#include <stdio.h>

struct bytes {
    unsigned char *data;
    size_t size;
};

bool gzip_has_magic(const void *data, size_t size);

/* Sets `*plain` to what all the members hold. Fails once that passes `most_mib`. Its data is for
 * free() whatever this returns. */
bool gzip_expand(const void *data, size_t size, size_t most_mib, struct bytes *plain,
                 struct error *error);

/* Write errors are left in the stream. gzip_end() returns the size before compression. */
struct gzip_writer *gzip_begin(FILE *stream) __attribute__((returns_nonnull));
void gzip_write(struct gzip_writer *writer, const void *data, size_t size);
size_t gzip_end(struct gzip_writer *writer);

#endif
