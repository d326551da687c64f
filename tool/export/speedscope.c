/* speedscope's own format. Each track is one of its "evented" profiles, which unlike the "sampled"
 * ones can have gaps. */
#include "tool/export/boxes.h"
#include "tool/export/events.h"
#include "tool/export/trace.h"

#include <inttypes.h>
#include <string.h>

/* Frame N is function N. The names of waits and markers follow the functions. */
struct writer {
    FILE *out;
    struct tracks tracks;
    struct keys names;
    const struct track *track;
    const char *separator;
};

/* A frame has no place for a payload but its name. */
static size_t frame_of_event(struct writer *writer, size_t sample)
{
    const struct profile *profile = writer->tracks.profile;
    const struct tags *tags = profile_tags(profile, profile->samples.items[sample].tags);
    bool is_wait = writer->track->kind == TRACK_WAITS;
    char *name = is_wait ? events_wait_name(profile, sample) : copy_string(tags->marker);
    const char *text = is_wait ? events_wait_caller(profile, sample) : tags->text;
    char *whole = *text ? format_string("%s (%s)", name, text) : copy_string(name);
    size_t number = keys_add(&writer->names, whole, strlen(whole));
    free(whole);
    free(name);
    return profile->functions.count + number;
}

static void print_event(void *context, const struct box *box, bool opens)
{
    struct writer *writer = context;
    size_t frame = box->frame ? box->frame->function : frame_of_event(writer, box->sample);
    fprintf(writer->out, "%s{\"type\":\"%c\",\"frame\":%zu,\"at\":%" PRId64 "}", writer->separator,
            opens ? 'O' : 'C', frame, opens ? box->from : box->to);
    writer->separator = ",\n";
}

static const char *unit_of(const struct tracks *tracks, const struct track *track)
{
    if (!tracks_is_amount(tracks, track))
        return "nanoseconds";
    return strcmp(tracks->type->unit, "bytes") == 0 ? "bytes" : "none";
}

static char *profile_name(const struct tracks *tracks, const struct track *track)
{
    const struct thread *thread = &tracks->threads.list.items[track->thread];
    char *process = threads_process_name(tracks->profile, thread);
    char *own = tracks_name(tracks, track);
    char *name = thread->pid < 0 ? format_string("%s / %s", process, own)
                                 : format_string("%s %" PRId64 " / %s", process, thread->pid, own);
    free(own);
    free(process);
    return name;
}

/* Takes over `name`. */
static void print_profile(struct writer *writer, const struct track *track, char *name)
{
    const struct tracks *tracks = &writer->tracks;
    const slice_list *slices = &track->slices;
    int64_t end = tracks->end;
    if (slices->count > 0)
        end = MAX(end, slices->items[slices->count - 1].to);
    trace_print(writer->out, "{\"type\":\"evented\",\"name\":", trace_take_text(name));
    fprintf(writer->out,
            ",\"unit\":\"%s\",\"startValue\":%" PRId64 ",\"endValue\":%" PRId64 ",\"events\":[",
            unit_of(tracks, track), track->is_timed ? 0 : tracks->end, end);
    writer->track = track;
    writer->separator = "\n";
    boxes_visit(tracks->profile, track, SIZE_MAX, print_event, writer);
    fputs("]}", writer->out);
}

static void print_frames(const struct writer *writer)
{
    const struct profile *profile = writer->tracks.profile;
    size_t functions = profile->functions.count;
    for (size_t i = 0; i < functions + writer->names.list.count; i++) {
        const char *name = i < functions ? profile->functions.items[i].name
                                         : keys_get(&writer->names, (uint32_t)(i - functions));
        json_t *frame = json_pack("{so}", "name", json_text(name));
        if (i < functions)
            trace_add_source(frame, &profile->functions.items[i]);
        trace_print(writer->out, i ? ",\n" : "\n", frame);
    }
}

static size_t heaviest_track(const struct tracks *tracks)
{
    size_t heaviest = 0;
    int64_t most = 0;
    for (size_t i = 0; i < tracks->list.count; i++) {
        const struct track *track = &tracks->list.items[i];
        int64_t weight = 0;
        for (size_t at = 0; track->kind == TRACK_STACKS && at < track->slices.count; at++)
            weight += track->slices.items[at].to - track->slices.items[at].from;
        if (weight > most) {
            most = weight;
            heaviest = i;
        }
    }
    return heaviest;
}

void export_speedscope(const struct export_request *request, FILE *out)
{
    json_start();
    struct writer writer = {out, .tracks = tracks_of(request->profile, request->type)};
    const struct tracks *tracks = &writer.tracks;
    fprintf(out,
            "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
            "\"exporter\":\"mcount " PACKAGE_VERSION "\",\"activeProfileIndex\":%zu",
            heaviest_track(tracks));
    trace_print(out, ",\"name\":", trace_take_text(trace_title(request)));
    fputs(",\"profiles\":[", out);
    for (size_t i = 0; i < tracks->list.count; i++) {
        fputs(i ? ",\n" : "\n", out);
        print_profile(&writer, &tracks->list.items[i],
                      profile_name(tracks, &tracks->list.items[i]));
    }
    /* The viewer needs a profile to show. */
    if (tracks->list.count == 0)
        print_profile(&writer, &(struct track){0}, copy_string("No samples"));
    fputs("],\n\"shared\":{\"frames\":[", out);
    print_frames(&writer);
    fputs("]}}\n", out);

    keys_free(&writer.names);
    tracks_free(&writer.tracks);
}
