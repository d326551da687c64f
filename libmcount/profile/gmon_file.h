/* Writes one module's part of a snapshot as a gmon.out.
 * Context: anywhere, under the snapshot lock. */
#ifndef LIBMCOUNT_PROFILE_GMON_FILE_H
#define LIBMCOUNT_PROFILE_GMON_FILE_H

#include "libmcount/module/module.h"
#include "libmcount/profile/snapshot.h"

bool gmon_file_is_empty(const struct module *module);

/* Returns 0, or the sink's error. */
int gmon_file_write(const struct snapshot *snapshot, struct module *module, const void *spare_bytes,
                    gmon_sink *sink, void *context);

#endif
