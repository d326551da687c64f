/* How much memory each process took: its peaks, and its heap's size over time. */
#ifndef TOOL_MODEL_FOOTPRINT_H
#define TOOL_MODEL_FOOTPRINT_H

#include "tool/model/profile.h"

void footprint_add_resident(struct profile *profile, int64_t pid, int64_t bytes);

/* `tags` have the process and the time. */
void footprint_add_size(struct profile *profile, const struct tags *tags, int64_t bytes);

/* Takes in all the peak_space of one file. A process has only one peak, so if an earlier file had
 * the process too, the higher of the two stays. */
void footprint_add_peaks(struct profile *profile, const memory_parts *parts);

/* Adds all the memory in use of one file, including the amounts that are 0. A block appears in
 * every file of its process until it is freed. So with `has_windows`, a file that covers only a
 * part of the run is replaced by one that ends later. Whole runs are added up, since a pid can be
 * used again. `end_ns` is 0 if it is unknown. */
void footprint_add_in_use(struct profile *profile, const memory_parts *parts, int64_t end_ns,
                          bool is_partial);

typedef ARRAY(const struct footprint *) footprints;

/* Returns the footprints of the processes that have samples, so that filters apply to footprints
 * too. If no process has samples, returns all. The items are for free(). */
footprints footprints_shown(const struct profile *profile);

/* The highest of each figure among those processes. */
struct peaks {
    int64_t heap, resident; /* `resident` is ABSENT if it was not recorded */
    int64_t heap_count;     /* of the processes that had a heap */
};

struct peaks footprint_peaks(const struct profile *profile);

#endif
