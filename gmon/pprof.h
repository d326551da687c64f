/* Writes profile.proto in one pass and in fixed memory. The format lets its parts come in any
 * order, so a string or a location is written when it is first needed, and numbered then.
 * docs/formats.md has our conventions. Context: anywhere. It calls only the sink. */
#ifndef GMON_PPROF_H
#define GMON_PPROF_H

#include "gmon/gzip.h"

struct pprof_writer {
    struct gzip_writer file;
    uint64_t strings, locations; /* written so far */
};

/* In all of these, a string is what pprof_string returned. 0 is the empty one. */

struct pprof_type {
    uint64_t name, unit;
};

struct pprof_mapping {
    uint64_t id; /* not 0 */
    uint64_t start, limit, file_offset;
    uint64_t path, build_id;
};

/* It has a string, or a number and perhaps a unit. */
struct pprof_label {
    uint64_t key, string, number, unit;
};

struct pprof_sample {
    const uint64_t *locations; /* the leaf's first */
    size_t depth;
    const uint64_t *values; /* one for each type; beyond 63 bits they are written as the greatest */
    size_t value_count;
    const struct pprof_label *labels;
    size_t label_count;
};

struct pprof_summary {
    uint64_t time_ns, duration_ns;
    struct pprof_type period_type;
    uint64_t period;
    uint64_t default_type; /* a string */
};

void pprof_begin(struct pprof_writer *writer, gmon_sink *sink, void *context,
                 const void *spare_bytes);

/* These three return the number of what they wrote. Duplicates are wasteful, but valid. */
uint64_t pprof_string(struct pprof_writer *writer, const char *string);
uint64_t pprof_code_location(struct pprof_writer *writer, uint64_t mapping, uint64_t address);
uint64_t pprof_named_location(struct pprof_writer *writer, uint64_t name, uint64_t address);

void pprof_write_type(struct pprof_writer *writer, struct pprof_type type);
void pprof_write_mapping(struct pprof_writer *writer, const struct pprof_mapping *mapping);
void pprof_write_sample(struct pprof_writer *writer, const struct pprof_sample *sample);
void pprof_write_comment(struct pprof_writer *writer, const char *comment);

/* Returns 0, or the sink's error. */
int pprof_end(struct pprof_writer *writer, const struct pprof_summary *summary);

#endif
