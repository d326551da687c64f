/* One profile.proto, unpacked and checked. For the reader's own parts. */
#ifndef TOOL_FORMAT_PPROF_FILE_H
#define TOOL_FORMAT_PPROF_FILE_H

#include "tool/base/message.h"
#include "tool/format/profile.pb-c.h"

struct pprof_file {
    /* Mappings, locations and functions are in order of id. All that they refer to exists. */
    Pprof__Profile *message;
    uint64_t first_mapping; /* the id of the one that came first: the executable's */
    ProtobufCAllocator allocator;
    struct objalloc *memory;
    uint64_t memory_left;
};

/* Call pprof_file_close() whatever this returns. `file` may not move until then. */
bool pprof_file_open(struct pprof_file *file, const void *data, size_t size, struct error *error);
void pprof_file_close(struct pprof_file *file);

/* Returns a sample whose strings and number of values are right, or NULL. Its locations are not
 * checked. Free it with pprof_sample_free(). */
Pprof__Sample *pprof_file_sample(const struct pprof_file *file, size_t number, struct error *error);
void pprof_sample_free(Pprof__Sample *sample);

/* A string of the table, up to any 0 byte in it. */
const char *pprof_file_string(const struct pprof_file *file, uint64_t number)
    __attribute__((returns_nonnull));

#define PPROF_NO_SUCH_ID SIZE_MAX

/* Each returns the place in the message's array, or PPROF_NO_SUCH_ID. */
size_t pprof_find_mapping(const struct pprof_file *file, uint64_t id);
size_t pprof_find_location(const struct pprof_file *file, uint64_t id);
size_t pprof_find_function(const struct pprof_file *file, uint64_t id);

/* The number of locations in all the samples' packed lists, up to the first damage. */
size_t pprof_count_locations(const void *data, size_t size);

#endif
