/* Writes a snapshot as the whole-process profile that docs/formats.md lays down.
 * Context: anywhere, under the snapshot lock. */
#ifndef LIBMCOUNT_PROFILE_PPROF_FILE_H
#define LIBMCOUNT_PROFILE_PPROF_FILE_H

#include "gmon/gmon.h"
#include "libmcount/profile/snapshot.h"

/* Who is writing. */
struct pprof_author {
    const void *spare_bytes; /* as gzip_begin takes them */
    int pid;
    bool has_rank;
    uint64_t rank;
    const char *command, *title; /* or "" */
};

/* Gets the memory for writing, which is best done early. */
void pprof_file_prepare(bool has_checkpoints);

/* Returns 0, or a negative error number. */
int pprof_file_write(const struct snapshot *snapshot, const struct pprof_author *author,
                     gmon_sink *sink, void *context);

#endif
