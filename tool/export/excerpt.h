/* The parts of source files that the HTML report shows. */
#ifndef TOOL_EXPORT_EXCERPT_H
#define TOOL_EXPORT_EXCERPT_H

#include "tool/report/json.h"

/* Returns an object from line number to text, with the `lines`, which are in rising order, and a
 * few around each. It is empty unless `path` is a readable, regular text file. */
json_t *excerpt_read(const char *path, const uint32_t *lines, size_t count);

#endif
