/* Reads profile.proto: ours, as docs/formats.md describes it, and that of other producers. */
#ifndef TOOL_FORMAT_PPROF_READ_H
#define TOOL_FORMAT_PPROF_READ_H

#include "tool/base/message.h"
#include "tool/format/namer.h"

/* Adds a file's content, gzipped or not, to the profile. `namer` may be NULL. After a failure the
 * profile is sound, and may hold a part of the file. */
bool pprof_read(struct profile *profile, const void *data, size_t size, const struct namer *namer,
                struct error *error);

#endif
