/* Chrome's trace event format, which Perfetto reads. Its times are microseconds, and each track has
 * to be a thread.
 *
 * A box is a pair of events, "B" and "E". With a start and a duration instead, a reader's rounding
 * could make a box end after its parent. */
#include "tool/export/boxes.h"
#include "tool/export/events.h"
#include "tool/export/heaps.h"
#include "tool/export/trace.h"

#include <inttypes.h>

/* Linux gives no process or thread an id as high as this. */
enum { FIRST_SPARE_ID = 10000000 };

/* A function's name and arguments, as JSON. */
struct function_text {
    char *name, *arguments[2]; /* by whether it is inlined */
};

struct writer {
    FILE *out;
    struct tracks tracks;
    struct function_text *texts; /* by function; filled in at the first use */
    struct keys taken_ids;
    int64_t spare_ids; /* how many were given out */
    int64_t *pids;     /* in the file, by thread; 0 until the process is named */
    const struct track *track;
    int64_t pid, tid; /* of the track, in the file */
};

/* Perfetto tells processes and threads apart by their ids alone, which may repeat in a profile. */
static int64_t take_id(struct writer *writer, int64_t wanted)
{
    size_t known = writer->taken_ids.list.count;
    if (wanted > 0 && wanted < FIRST_SPARE_ID &&
        keys_add(&writer->taken_ids, &wanted, sizeof wanted) == known)
        return wanted;
    return FIRST_SPARE_ID + writer->spare_ids++;
}

/* The caller adds any other members, and the closing brace. */
static void begin_event(const struct writer *writer, char phase, int64_t time)
{
    fprintf(writer->out,
            ",\n{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"ts\":%" PRId64 ".%03d",
            phase, writer->pid, writer->tid, time / 1000, (int)(time % 1000));
}

static void print_metadata(const struct writer *writer, const char *name, const char *key,
                           json_t *value)
{
    begin_event(writer, 'M', 0);
    fprintf(writer->out, ",\"name\":\"%s\"", name);
    trace_print(writer->out, ",\"args\":", json_pack("{so}", key, value));
    fputc('}', writer->out);
}

static bool share_process(const struct thread *a, const struct thread *b)
{
    return a->pid == b->pid && a->rank == b->rank;
}

/* Sets the writer's ids to those of the thread's process, and names that if it is new. */
static void enter_process(struct writer *writer, uint32_t number)
{
    const struct threads *threads = &writer->tracks.threads;
    const struct thread *thread = &threads->list.items[number];
    bool is_new = !writer->pids[number];
    writer->pid = writer->tid = is_new ? take_id(writer, thread->pid) : writer->pids[number];
    if (!is_new)
        return;
    size_t at = number;
    while (at > 0 && share_process(&threads->list.items[at - 1], thread))
        at--;
    while (at < threads->list.count && share_process(&threads->list.items[at], thread))
        writer->pids[at++] = writer->pid;
    char *name = threads_process_name(writer->tracks.profile, thread);
    bool has_other_id = thread->pid >= 0 && thread->pid != writer->pid;
    print_metadata(writer, "process_name", "name",
                   trace_take_text(has_other_id ? format_string("%s %" PRId64, name, thread->pid)
                                                : copy_string(name)));
    free(name);
}

static char *dump(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    return text;
}

static json_t *frame_arguments(const struct profile *profile, const struct frame *frame)
{
    const struct function *function = &profile->functions.items[frame->function];
    json_t *arguments = json_object();
    if (function->module != NO_MODULE)
        json_object_set_new(arguments, "module", json_text(profile_module_name(profile, function)));
    trace_add_source(arguments, function);
    if (frame->is_inlined)
        json_object_set_new(arguments, "inlined", json_true());
    return arguments;
}

/* A reader joins the arguments of a box's two events. */
static json_t *closing_arguments(const struct writer *writer, const struct box *box)
{
    json_t *arguments = json_object();
    if (box->left_out)
        json_object_set_new(arguments, "callers left out", json_integer((json_int_t)box->left_out));
    if (tracks_is_amount(&writer->tracks, writer->track))
        json_object_set_new(arguments, "amount", json_integer(box->to - box->from));
    return arguments;
}

static void print_frame(void *context, const struct box *box, bool opens)
{
    struct writer *writer = context;
    const struct profile *profile = writer->tracks.profile;
    struct function_text *text = &writer->texts[box->frame->function];
    char **arguments = &text->arguments[box->frame->is_inlined];
    if (!text->name)
        text->name = dump(json_text(profile->functions.items[box->frame->function].name));
    if (!*arguments)
        *arguments = dump(frame_arguments(profile, box->frame));
    begin_event(writer, opens ? 'B' : 'E', opens ? box->from : box->to);
    fprintf(writer->out, ",\"cat\":\"stack\",\"name\":%s", text->name);
    if (opens)
        fprintf(writer->out, ",\"args\":%s", *arguments);
    else if (box->left_out || tracks_is_amount(&writer->tracks, writer->track))
        trace_print(writer->out, ",\"args\":", closing_arguments(writer, box));
    fputc('}', writer->out);
}

/* The stack is the innermost function first. */
static json_t *event_arguments(const struct profile *profile, size_t sample, const char *key,
                               const char *text)
{
    json_t *arguments = json_object();
    if (*text)
        json_object_set_new(arguments, key, json_text(text));
    struct stack stack = profile_stack(profile, profile->samples.items[sample].stack);
    if (stack.depth == 0)
        return arguments;
    json_t *names = json_array();
    for (size_t i = 0; i < stack.depth; i++)
        json_array_append_new(names,
                              json_text(profile_function_of(profile, stack.frames[i])->name));
    json_object_set_new(arguments, "stack", names);
    return arguments;
}

static void print_wait(void *context, const struct box *box, bool opens)
{
    const struct writer *writer = context;
    const struct profile *profile = writer->tracks.profile;
    begin_event(writer, opens ? 'B' : 'E', opens ? box->from : box->to);
    trace_print(writer->out, ",\"cat\":\"wait\",\"name\":",
                trace_take_text(events_wait_name(profile, box->sample)));
    if (opens)
        trace_print(writer->out, ",\"args\":",
                    event_arguments(profile, box->sample, "caller",
                                    events_wait_caller(profile, box->sample)));
    fputc('}', writer->out);
}

static void print_marker(void *context, const struct box *box, bool opens)
{
    const struct writer *writer = context;
    const struct profile *profile = writer->tracks.profile;
    const struct tags *tags = profile_tags(profile, profile->samples.items[box->sample].tags);
    if (tags->duration >= 0) {
        begin_event(writer, opens ? 'B' : 'E', opens ? box->from : box->to);
    } else if (opens) {
        begin_event(writer, 'i', box->from);
        fputs(",\"s\":\"t\"", writer->out);
    } else {
        return;
    }
    trace_print(writer->out, ",\"cat\":\"marker\",\"name\":", json_text(tags->marker));
    if (opens)
        trace_print(writer->out,
                    ",\"args\":", event_arguments(profile, box->sample, "text", tags->text));
    fputc('}', writer->out);
}

static json_t *track_name(const struct tracks *tracks, const struct track *track)
{
    char *name = tracks_name(tracks, track);
    if (!tracks_is_amount(tracks, track))
        return trace_take_text(name);
    char *scaled = format_string("%s, %s drawn as nanoseconds", name, tracks->type->unit);
    free(name);
    return trace_take_text(scaled);
}

static void print_track(struct writer *writer, size_t number)
{
    static box_visitor *const printers[] = {
        [TRACK_STACKS] = print_frame, [TRACK_WAITS] = print_wait, [TRACK_MARKERS] = print_marker};
    const struct tracks *tracks = &writer->tracks;
    const struct track *track = writer->track = &tracks->list.items[number];
    enter_process(writer, track->thread);
    writer->tid = take_id(writer, ABSENT);
    print_metadata(writer, "thread_name", "name", track_name(tracks, track));
    print_metadata(writer, "thread_sort_index", "sort_index", json_integer((json_int_t)number));
    boxes_visit(tracks->profile, track, TRACK_MOST_DEPTH, printers[track->kind], writer);
}

static void print_heaps(struct writer *writer)
{
    const struct tracks *tracks = &writer->tracks;
    heaps all = heaps_of(tracks->profile, &tracks->threads);
    for (size_t i = 0; i < all.count; i++) {
        enter_process(writer, all.items[i].thread);
        for (size_t at = 0; at < all.items[i].count; at++) {
            const struct heap_size *size = &all.items[i].sizes[at];
            begin_event(writer, 'C',
                        time_axis_place(&tracks->axis, tracks->threads.start + size->time));
            fprintf(writer->out, ",\"name\":\"Heap\",\"args\":{\"bytes\":%" PRId64 "}}",
                    size->bytes);
        }
    }
    heaps_free(&all);
}

void export_chrome(const struct export_request *request, FILE *out)
{
    json_start();
    const struct profile *profile = request->profile;
    struct writer writer = {out, .tracks = tracks_of(profile, request->type)};
    writer.texts = allocate(profile->functions.count, sizeof *writer.texts);
    writer.pids = allocate(writer.tracks.threads.list.count, sizeof *writer.pids);

    /* The format has no title that viewers show. This also makes their time begin at 0. */
    trace_print(out,
                "{\"traceEvents\":[\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":0,\"tid\":0,\"ts\":0,"
                "\"cat\":\"mcount\",\"name\":",
                trace_take_text(trace_title(request)));
    fputc('}', out);
    for (size_t i = 0; i < writer.tracks.list.count; i++)
        print_track(&writer, i);
    print_heaps(&writer);
    fputs("\n]}\n", out);

    for (size_t i = 0; i < profile->functions.count; i++) {
        free(writer.texts[i].name);
        free(writer.texts[i].arguments[false]);
        free(writer.texts[i].arguments[true]);
    }
    free(writer.texts);
    free(writer.pids);
    keys_free(&writer.taken_ids);
    tracks_free(&writer.tracks);
}
