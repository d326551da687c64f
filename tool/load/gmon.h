/* Adds a gmon.out to a profile: the histogram as stacks of one address, the arcs as calls. */
#ifndef TOOL_LOAD_GMON_H
#define TOOL_LOAD_GMON_H

#include "tool/format/gzip.h"
#include "tool/load/libraries.h"
#include "tool/symbol/symbolizer.h"

/* The file does not say whose it is, so it goes to the one of `candidates` whose code it fits best.
 * There is at least one, and all have been offered to the symbolizer. `path` is for messages. */
bool load_gmon(struct profile *profile, struct symbolizer *symbolizer,
               const binary_list *candidates, const char *path, struct bytes content,
               struct error *error);

#endif
