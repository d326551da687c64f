/* Writes a profile as docs/formats.md describes it. */
#ifndef TOOL_FORMAT_PPROF_WRITE_H
#define TOOL_FORMAT_PPROF_WRITE_H

#include "tool/model/profile.h"

#include <stdio.h>

/* Writes all of it, gzipped, with names filled in. Errors are left in the stream. */
void pprof_write(const struct profile *profile, FILE *stream);

#endif
