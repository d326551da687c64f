/* Reads gmon.out, from any runtime and CPU. Addresses stay link-time ones. */
#ifndef TOOL_FORMAT_GMON_READ_H
#define TOOL_FORMAT_GMON_READ_H

#include "tool/base/memory.h"
#include "tool/base/message.h"

#include <stdint.h>

struct gmon_time {
    uint64_t address, bytes; /* of the bin */
    int64_t nanoseconds;
};

struct gmon_arc {
    uint64_t from, to;
    int64_t calls;
};

/* Only what has weight. An address may come more than once. */
struct gmon_data {
    ARRAY(struct gmon_time) times;
    ARRAY(struct gmon_arc) arcs;
    uint64_t high; /* the highest end of any histogram; 0 if there is none */
    uint32_t rate; /* the first histogram's */
    uint32_t pid;  /* 0 unless libmcount wrote it */
    bool is_big_endian;
    bool is_unsampled; /* the file says that sampling was off */
};

bool gmon_has_magic(const void *data, size_t size);

/* The file does not say how wide its addresses are: `address_bytes` is 4 or 8. Counts of basic
 * blocks are passed over. On failure there is nothing to free. */
bool gmon_read(const void *data, size_t size, size_t address_bytes, struct gmon_data *gmon,
               struct error *error);
void gmon_data_free(struct gmon_data *gmon);

#endif
