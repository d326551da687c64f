/* Each thread's stacks, waits and markers as tracks, for viewers that draw only boxes that nest.
 * Weight that has no time is on tracks of its own, end to end, so that none passes for measured. */
#ifndef TOOL_EXPORT_TRACKS_H
#define TOOL_EXPORT_TRACKS_H

#include "tool/export/lanes.h"
#include "tool/export/threads.h"
#include "tool/model/time_axis.h"

/* Perfetto drops boxes below this many. */
enum { TRACK_MOST_DEPTH = 255 };

enum track_kind { TRACK_STACKS, TRACK_WAITS, TRACK_MARKERS };

struct track {
    uint32_t thread;
    enum track_kind kind;
    bool is_timed;
    size_t lane;       /* from 0; spans that overlap but do not nest need more than one */
    slice_list slices; /* in the order of their starts; never empty */
};

struct tracks {
    const struct profile *profile;
    const struct sample_type *type;
    struct threads threads;
    struct time_axis axis;
    int64_t end; /* of the timeline, where the other tracks begin; 0 if there is none */
    ARRAY(struct track) list; /* by thread */
};

struct tracks tracks_of(const struct profile *profile, const struct sample_type *type);
void tracks_free(struct tracks *tracks);

/* Whether lengths on the track are bytes or a count. */
bool tracks_is_amount(const struct tracks *tracks, const struct track *track);

/* Returns, for free(), a name such as "worker 101: waits". */
char *tracks_name(const struct tracks *tracks, const struct track *track)
    __attribute__((returns_nonnull));

#endif
