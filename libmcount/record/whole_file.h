/* Writes the whole-process snapshot as docs/pprof.md lays it down.
 * Context: anywhere, under the snapshot lock. */
#ifndef LIBMCOUNT_RECORD_WHOLE_FILE_H
#define LIBMCOUNT_RECORD_WHOLE_FILE_H

#include "gmon/gmon.h"
#include "libmcount/record/whole.h"

struct whole_file {
    const struct whole *whole;
    const void *spare_bytes;
    int pid;
    bool has_rank;
    uint64_t rank;
    bool with_uncollected; /* as for snapshot_write */
};

/* Gets the memory for writing, which is best done early. False if there is none. */
bool whole_file_prepare(void);

/* Returns 0, or the sink's error. whole_file_prepare must have succeeded. */
int whole_file_write(const struct whole_file *file, gmon_sink *sink, void *context);

#endif
