/* Writes gmon.out as stock gprof reads it, in this CPU's byte order and pointer size.
 * docs/formats.md describes the records. Addresses are link-time ones.
 * Context: anywhere. It allocates nothing and calls only the sink. */
#ifndef GMON_GMON_H
#define GMON_GMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GMON_HEADER_BYTES = 20,
    GMON_SPARE_BYTES = 12, /* the end of the header, which gprof ignores */
    GMON_BIN_BYTES = 2,
    GMON_DENSE_CODE_BYTES = 8 << 20, /* up to here the histogram is one range */
    GMON_SPARSE_RANGE_BYTES = 16 << 10,
};

/* Calls from `from` to `to`, or units of time at `to`. */
struct gmon_count {
    uintptr_t from, to;
    uint64_t count;
};

/* An arc from here to 0, with no calls, says that the histogram is empty because sampling was off.
 * gprof passes over it. */
enum { GMON_UNSAMPLED_FROM = 1 };

struct gmon_histogram {
    uintptr_t low, high;              /* the code */
    uint32_t rate;                    /* units to a second; not 0 */
    const struct gmon_count *samples; /* in order of `to`, and all within the code */
    size_t length;
    /* Optional: each sample counts as what this returns, and `per_unit` of that make one unit. What
     * a bin has beyond whole units goes to the next, so the total is kept. */
    uint64_t (*amount)(const struct gmon_count *sample, const void *context);
    const void *context;
    uint64_t per_unit;
};

/* Takes all of `data` and returns 0, or returns an error. */
typedef int gmon_sink(void *context, const void *data, size_t size);

struct gmon_writer {
    gmon_sink *sink;
    void *context;
    int error; /* the sink's first; it is not called again */
    bool has_arcs;
    size_t length;
    unsigned char buffer[64 << 10];
};

/* Call these in this order: one histogram, any number of arcs. */
void gmon_begin(struct gmon_writer *writer, gmon_sink *sink, void *context,
                const void *spare_bytes);
void gmon_write_histogram(struct gmon_writer *writer, const struct gmon_histogram *histogram);
void gmon_write_arc(struct gmon_writer *writer, const struct gmon_count *arc);

/* Returns 0, or the sink's error. */
int gmon_end(struct gmon_writer *writer);

/* Returns the spare bytes of a file's first GMON_HEADER_BYTES, or NULL if it is no gmon.out. */
const void *gmon_spare_bytes(const void *header);

#endif
