/* Recognises files that the command cannot read but is often given, such as a perf.data. */
#ifndef TOOL_FORMAT_FILE_TYPE_H
#define TOOL_FORMAT_FILE_TYPE_H

#include <stddef.h>

/* Returns what the content is and what to do about it, or NULL if it is nothing known. This is a
 * guess from its first bytes, so ask only about a file that could not be read. */
const char *file_type_advice(const void *data, size_t size);

#endif
