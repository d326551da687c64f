/* The perf-PID.map in which a process names the code that it has generated. */
#ifndef TOOL_LOAD_PERF_MAP_H
#define TOOL_LOAD_PERF_MAP_H

#include "tool/base/keys.h"
#include "tool/format/namer.h"

#include <sys/types.h>

/* The process that a profile came from. */
struct producer {
    uid_t user;
    pid_t running_as; /* its pid as we see it, if it is live; or 0 */
    int64_t start_ns; /* if it is live, since its profile then has only the start of a window */
};

/* Sets the names that the map has. Anyone can put a file where the map belongs, so it is read only
 * if it is the producer's user's or our own. `said` keeps a message from coming twice. */
void perf_map_read(const struct producer *producer, struct generated_code *code, struct keys *said);

#endif
