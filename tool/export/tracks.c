#include "tool/export/tracks.h"

#include "tool/base/amount.h"
#include "tool/export/events.h"
#include "tool/model/waits.h"

#include <inttypes.h>
#include <stdio.h>

/* A sample stands for the time that led up to it, but its weight is an estimate, so neighbours
 * overlap or leave slits. It may move this many nanoseconds to meet the next one. */
enum { MOST_EARLIER = 20000000, MOST_LATER = 1000000 };

/* A sample's length on the tracks of stacks and of waits, less what is placed already. */
struct piece {
    const struct profile *profile;
    size_t sample;
    int64_t time; /* on the axis, or ABSENT */
    int64_t lengths[TRACK_WAITS + 1];
    struct period room;
};

typedef ARRAY(struct piece) piece_list;

static int64_t length_of(const struct sample_type *type, int64_t weight)
{
    int64_t scale = MAX((int64_t)(amount_seconds_in(type->unit) * 1e9 + 0.5), 1);
    return weight > INT64_MAX / scale ? INT64_MAX : weight * scale;
}

static void add_track(struct tracks *tracks, struct track track)
{
    if (track.slices.count > 0)
        ARRAY_ADD(tracks->list, track);
}

/* The rooms overlap nowhere, so one may be shorter than its piece. */
static void find_rooms(struct piece *pieces, size_t count, enum track_kind kind)
{
    struct period *next = NULL;
    for (size_t i = count; i-- > 0;) {
        struct piece *piece = &pieces[i];
        if (piece->lengths[kind] == 0)
            continue;
        int64_t to = piece->time;
        if (next) {
            next->from = MAX(next->from, to - MOST_EARLIER);
            to = next->from - to <= MOST_LATER ? next->from : to;
        }
        piece->room = (struct period){MAX(to - piece->lengths[kind], 0), to};
        next = &piece->room;
    }
}

static void add_timed(struct tracks *tracks, uint32_t thread, piece_list *pieces)
{
    size_t count = 0;
    while (count < pieces->count && pieces->items[count].time != ABSENT)
        count++;
    for (enum track_kind kind = TRACK_STACKS; kind <= TRACK_WAITS; kind++) {
        struct track track = {thread, kind, .is_timed = true};
        if (tracks_is_amount(tracks, &track))
            continue;
        /* A wait that is among the stacks too has the same place on both tracks. */
        if (kind == TRACK_STACKS || !waits_are_in(tracks->type))
            find_rooms(pieces->items, count, kind);
        for (size_t i = 0; i < count; i++) {
            struct piece *piece = &pieces->items[i];
            int64_t to = piece->room.to;
            int64_t length = MIN(piece->lengths[kind], to - piece->room.from);
            piece->lengths[kind] -= length;
            if (length > 0)
                ARRAY_ADD(track.slices, (struct slice){to - length, to, piece->sample, 0});
        }
        add_track(tracks, track);
    }
}

static struct stack stack_of(const struct piece *piece)
{
    return profile_stack(piece->profile, piece->profile->samples.items[piece->sample].stack);
}

/* Stacks with the same callers come together, as in a flame graph. */
static int by_callers(const void *left, const void *right)
{
    const struct piece *first = left;
    const struct piece *second = right;
    struct stack a = stack_of(first);
    struct stack b = stack_of(second);
    while (a.depth > 0 && b.depth > 0) {
        const struct frame *x = &first->profile->frames.items[a.frames[--a.depth]];
        const struct frame *y = &first->profile->frames.items[b.frames[--b.depth]];
        if (x->function != y->function)
            return COMPARE(x->function, y->function);
        if (x->is_inlined != y->is_inlined)
            return COMPARE(x->is_inlined, y->is_inlined);
    }
    return a.depth != b.depth ? COMPARE(a.depth, b.depth) : COMPARE(first->sample, second->sample);
}

static void add_untimed(struct tracks *tracks, uint32_t thread, piece_list *pieces)
{
    size_t count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].lengths[TRACK_STACKS] > 0)
            pieces->items[count++] = pieces->items[i];
    sort(pieces->items, count, sizeof *pieces->items, by_callers);
    enum track_kind last = waits_are_in(tracks->type) ? TRACK_WAITS : TRACK_STACKS;
    for (enum track_kind kind = TRACK_STACKS; kind <= last; kind++) {
        struct track track = {thread, kind, .is_timed = false};
        int64_t to = tracks->end;
        for (size_t i = 0; i < count; i++) {
            int64_t from = to;
            amount_add(&to, pieces->items[i].lengths[kind]);
            if (to > from)
                ARRAY_ADD(track.slices, (struct slice){from, to, pieces->items[i].sample, 0});
        }
        add_track(tracks, track);
    }
}

static void add_markers(struct tracks *tracks, uint32_t thread, slice_list *markers)
{
    lane_list lanes = lanes_of(markers, TRACK_MOST_DEPTH);
    for (size_t i = 0; i < lanes.count; i++)
        add_track(tracks, (struct track){thread, TRACK_MARKERS, true, i, lanes.items[i]});
    free(lanes.items);
}

static void add_thread(struct tracks *tracks, const struct event *events, size_t count)
{
    const struct profile *profile = tracks->profile;
    piece_list pieces = {0};
    slice_list markers = {0};
    for (const struct event *event = events; event < events + count; event++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[event->sample].tags);
        int64_t time = time_axis_place(&tracks->axis, tags->time);
        if (event->weight || event->waited) {
            ARRAY_ADD(pieces, (struct piece){profile, event->sample, time,
                                             .lengths = {length_of(tracks->type, event->weight),
                                                         event->waited}});
        } else {
            struct slice marker = {time, time, event->sample, 0};
            amount_add(&marker.to, MAX(tags->duration, 0));
            ARRAY_ADD(markers, marker);
        }
    }
    add_timed(tracks, events->thread, &pieces);
    add_markers(tracks, events->thread, &markers);
    add_untimed(tracks, events->thread, &pieces);
    free(markers.items);
    free(pieces.items);
}

struct tracks tracks_of(const struct profile *profile, const struct sample_type *type)
{
    struct tracks tracks = {profile, type, .threads = threads_of(profile)};
    tracks.axis = time_axis_of(profile);
    if (tracks.threads.length != ABSENT)
        tracks.end = tracks.axis.places[tracks.axis.list.count];
    event_list events = events_of(profile, type, &tracks.threads);
    for (size_t first = 0, count; first < events.count; first += count) {
        count = events_in_thread(&events, first);
        add_thread(&tracks, events.items + first, count);
    }
    free(events.items);
    return tracks;
}

void tracks_free(struct tracks *tracks)
{
    for (size_t i = 0; i < tracks->list.count; i++)
        free(tracks->list.items[i].slices.items);
    free(tracks->list.items);
    time_axis_free(&tracks->axis);
    threads_free(&tracks->threads);
}

bool tracks_is_amount(const struct tracks *tracks, const struct track *track)
{
    return track->kind == TRACK_STACKS && amount_seconds_in(tracks->type->unit) <= 0;
}

char *tracks_name(const struct tracks *tracks, const struct track *track)
{
    const struct thread *thread = &tracks->threads.list.items[track->thread];
    char tid[24] = "";
    char lane[24] = "";
    if (thread->tid >= 0)
        snprintf(tid, sizeof tid, " %" PRId64, thread->tid);
    if (track->lane > 0)
        snprintf(lane, sizeof lane, " (%zu)", track->lane + 1);
    const char *const contents[] = {
        [TRACK_STACKS] = tracks->type->name, [TRACK_WAITS] = "waits", [TRACK_MARKERS] = "markers"};
    return format_string("%s%s: %s%s%s", threads_name(tracks->profile, thread), tid,
                         contents[track->kind], lane, track->is_timed ? "" : ", not in time order");
}
