/* Lengths of time, as people type them: "80ms", "0.5 s", "250 µs", "1m30s", "2 Seconds". */
#ifndef TOOL_BASE_DURATION_H
#define TOOL_BASE_DURATION_H

#include "tool/base/message.h"

#include <stdint.h>

/* Sets `*ns`. Only 0 needs no unit. */
bool duration_read(const char *typed, int64_t *ns, struct error *error);

/* FROM-TO, where either may be left out: that gives 0 or INT64_MAX. A number with no unit has that
 * of TO, or else is in seconds. */
bool duration_read_range(const char *typed, int64_t *from_ns, int64_t *to_ns, struct error *error);

#endif
