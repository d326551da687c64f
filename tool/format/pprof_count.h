/* Measures a profile.proto without unpacking it, so that one too large is refused quickly. */
#ifndef TOOL_FORMAT_PPROF_COUNT_H
#define TOOL_FORMAT_PPROF_COUNT_H

#include <stddef.h>

/* The number of locations in all the samples' packed lists, up to the first damage. */
size_t pprof_count_locations(const void *data, size_t size);

#endif
