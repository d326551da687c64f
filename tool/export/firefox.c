/* The Firefox Profiler's "processed" format, whose times are milliseconds.
 *
 * The viewer upgrades old versions as it loads them. Version 60 is the first in which threads share
 * their stacks, so the size of a file does not grow with threads times stacks. */
#include "tool/base/amount.h"
#include "tool/export/events.h"
#include "tool/export/export.h"
#include "tool/export/firefox_tables.h"
#include "tool/export/heaps.h"
#include "tool/export/origin.h"

#include <inttypes.h>
#include <string.h>

enum { PROCESSED_VERSION = 60, GECKO_VERSION = 33 };
enum { PHASE_INSTANT, PHASE_INTERVAL };
enum { MOST_VISIBLE_THREADS = 32 };

struct writer {
    const struct profile *profile;
    const struct sample_type *type;
    struct firefox_tables tables;
    struct threads threads;
    struct keys tids;
    ARRAY(uint32_t) listed; /* the threads in the file */
    double unit;            /* the type's unit in milliseconds; 0 if not a time */
    double end;
};

static double milliseconds(int64_t nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

static void add_marker(struct writer *writer, json_t *markers, const struct event *event)
{
    const struct sample *sample = &writer->profile->samples.items[event->sample];
    const struct tags *tags = profile_tags(writer->profile, sample->tags);
    double start = milliseconds(event->time);
    bool is_span = tags->duration >= 0;
    json_t *data = json_pack("{ss so}", "type", "mcount", "text", json_text(tags->text));
    if (sample->stack != EMPTY_STACK)
        json_object_set_new(data, "cause",
                            json_pack("{sf so}", "time", start, "stack",
                                      firefox_stack(&writer->tables, sample->stack)));
    JSON_ADD_ROW(markers, firefox_string(&writer->tables, tags->marker), json_real(start),
                 is_span ? json_real(start + milliseconds(tags->duration)) : json_null(),
                 json_integer(is_span ? PHASE_INTERVAL : PHASE_INSTANT), json_integer(ORIGIN_LABEL),
                 data);
}

/* A span that is named for the system call, whichever type the samples weigh. */
static void add_wait(struct writer *writer, json_t *markers, const struct event *event)
{
    const struct profile *profile = writer->profile;
    uint32_t stack = profile->samples.items[event->sample].stack;
    double start = milliseconds(MAX(event->time - event->waited, 0));
    char *name = events_wait_name(profile, event->sample);
    json_t *data = json_pack("{ss so s{sf so}}", "type", "mcount", "text",
                             json_text(events_wait_caller(profile, event->sample)), "cause", "time",
                             start, "stack", firefox_stack(&writer->tables, stack));
    JSON_ADD_ROW(markers, firefox_string(&writer->tables, name), json_real(start),
                 json_real(milliseconds(event->time)), json_integer(PHASE_INTERVAL),
                 json_integer(ORIGIN_OTHER), data);
    free(name);
}

static void add_sample(struct writer *writer, json_t *samples, const struct event *event,
                       double time)
{
    int64_t value = event->weight;
    double spent = (double)value * writer->unit;
    /* The viewer measures CPU use between samples, so an empty one has to come first. */
    if (spent > 0 && json_array_size(json_object_get(samples, "time")) == 0)
        JSON_ADD_ROW(samples, json_null(), json_real(time > spent ? time - spent : 0),
                     json_integer(0), json_integer(0));
    JSON_ADD_ROW(
        samples,
        firefox_stack(&writer->tables, writer->profile->samples.items[event->sample].stack),
        json_real(time), writer->unit > 0 ? json_real(spent) : json_integer(value),
        json_real(event->waited ? 0 : spent * 1000));
}

/* The viewer needs a time for every sample. Those that have none follow the timeline, end to end,
 * under a span that says so. */
static void add_events(struct writer *writer, json_t *thread, const struct event *events,
                       size_t count)
{
    json_t *samples = JSON_TABLE("stack", "time", "weight", "threadCPUDelta");
    json_t *markers = JSON_TABLE("name", "startTime", "endTime", "phase", "category", "data");
    double start = writer->threads.length == ABSENT ? 0 : milliseconds(writer->threads.length);
    double end = start;
    for (const struct event *event = events; event < events + count; event++) {
        int64_t value = event->weight;
        bool is_wait = event->waited && event->time != ABSENT;
        if (is_wait)
            add_wait(writer, markers, event);
        if (!value) {
            if (!is_wait)
                add_marker(writer, markers, event);
        } else if (event->time != ABSENT) {
            add_sample(writer, samples, event, milliseconds(event->time));
        } else {
            end += writer->unit > 0 ? (double)value * writer->unit : 1;
            add_sample(writer, samples, event, end);
        }
    }
    if (end > start)
        JSON_ADD_ROW(markers, firefox_string(&writer->tables, "Samples without a time"),
                     json_real(start), json_real(end), json_integer(PHASE_INTERVAL),
                     json_integer(ORIGIN_OTHER),
                     json_pack("{ss ss}", "type", "mcount", "text",
                               "Their weights are real; their order is not"));
    writer->end = end > writer->end ? end : writer->end;

    const char *weight_type = strcmp(writer->type->unit, "bytes") == 0 ? "bytes" : "samples";
    json_object_set_new(samples, "weightType",
                        json_string(writer->unit > 0 ? "tracing-ms" : weight_type));
    if (writer->unit <= 0)
        json_object_del(samples, "threadCPUDelta");
    json_object_set_new(thread, "samples", samples);
    json_object_set_new(thread, "markers", markers);
}

/* The viewer tells threads apart by tid alone, so a repeated one becomes a unique string. */
static json_t *unique_tid(struct writer *writer, uint32_t number)
{
    int64_t tid = writer->threads.list.items[number].tid;
    size_t known = writer->tids.list.count;
    if (tid >= 0 && keys_add(&writer->tids, &tid, sizeof tid) == known)
        return json_integer(tid);
    return json_sprintf("%" PRId64 ".%" PRIu32, tid < 0 ? 0 : tid, number);
}

static json_t *new_thread(struct writer *writer, uint32_t number)
{
    const struct thread *thread = &writer->threads.list.items[number];
    char *process = threads_process_name(writer->profile, thread);
    json_t *made = json_pack(
        "{so so so so sb ss si sn si sn s[]}", "name",
        json_text(threads_name(writer->profile, thread)), "processName", json_text(process), "pid",
        json_sprintf("%" PRId64, thread->pid < 0 ? 0 : thread->pid), "tid",
        unique_tid(writer, number), "isMainThread", thread->tid >= 0 && thread->tid == thread->pid,
        "processType", "default", "processStartupTime", 0, "processShutdownTime", "registerTime", 0,
        "unregisterTime", "pausedRanges");
    free(process);
    return made;
}

static void add_thread(struct writer *writer, json_t *list, uint32_t number,
                       const struct event *events, size_t count)
{
    json_t *thread = new_thread(writer, number);
    add_events(writer, thread, events, count);
    json_array_append_new(list, thread);
    ARRAY_ADD(writer->listed, number);
}

static json_t *thread_list(struct writer *writer)
{
    event_list events = events_of(writer->profile, writer->type, &writer->threads);
    json_t *list = json_array();
    for (size_t first = 0, count; first < events.count; first += count) {
        count = events_in_thread(&events, first);
        add_thread(writer, list, events.items[first].thread, events.items + first, count);
    }
    free(events.items);
    return list;
}

/* A counter holds differences. The viewer ignores the first, and joins the points with slopes. So
 * the series starts with 0, and a size that lasted a while is repeated just before the next. */
static json_t *heap_counter(const struct heap *heap)
{
    const int64_t a_while = 1000000;
    json_t *table = JSON_TABLE("time", "count");
    struct heap_size last = {heap->sizes[0].time, 0};
    for (size_t i = 0; i < heap->count; last = heap->sizes[i++]) {
        const struct heap_size *size = &heap->sizes[i];
        if (i == 0 || size->time - last.time > a_while)
            JSON_ADD_ROW(table, json_real(milliseconds(size->time - (i ? 1000 : 0))),
                         json_integer(0));
        JSON_ADD_ROW(table, json_real(milliseconds(size->time)),
                     json_integer(size->bytes - last.bytes));
    }
    return table;
}

/* A counter needs a thread of its process in the file, even one that has no samples. */
static size_t place_of_process(struct writer *writer, json_t *threads, uint32_t number)
{
    const struct thread *all = writer->threads.list.items;
    for (size_t i = 0; i < writer->listed.count; i++) {
        const struct thread *thread = &all[writer->listed.items[i]];
        if (thread->pid == all[number].pid && thread->rank == all[number].rank)
            return i;
    }
    add_thread(writer, threads, number, &(struct event){0}, 0);
    return writer->listed.count - 1;
}

static json_t *counter_list(struct writer *writer, json_t *threads)
{
    json_t *list = json_array();
    heaps all = heaps_of(writer->profile, &writer->threads);
    for (size_t i = 0; i < all.count; i++) {
        size_t place = place_of_process(writer, threads, all.items[i].thread);
        json_array_append_new(list,
                              json_pack("{ss ss ss sO sI so}", "name", "Heap", "category", "Memory",
                                        "description", "Bytes in use from malloc and new", "pid",
                                        json_object_get(json_array_get(threads, place), "pid"),
                                        "mainThreadIndex", (json_int_t)place, "samples",
                                        heap_counter(&all.items[i])));
    }
    heaps_free(&all);
    return list;
}

static json_t *marker_schema(void)
{
    return json_pack("[{ss s[sss] ss ss ss s[{ss ss ss}]}]", "name", "mcount", "display",
                     "marker-chart", "marker-table", "timeline-overview", "tooltipLabel",
                     "{marker.name}", "chartLabel", "{marker.data.text}", "tableLabel",
                     "{marker.data.text}", "fields", "key", "text", "label", "Text", "format",
                     "string");
}

static json_t *facts(const struct writer *writer)
{
    json_t *entries = json_pack("[{ss ss so}]", "label", "Sample type", "format", "string", "value",
                                json_text(writer->type->name));
    for (size_t i = 0; i < writer->profile->losses.count; i++) {
        const struct loss *loss = &writer->profile->losses.items[i];
        char *text = format_string("%" PRId64 " %s", loss->count, loss->what);
        json_array_append_new(entries, json_pack("{ss ss so}", "label", "Not recorded", "format",
                                                 "string", "value", json_text(text)));
        free(text);
    }
    return json_pack("[{ss so}]", "label", "mcount", "entries", entries);
}

static json_t *meta(const struct writer *writer, size_t thread_count)
{
    double period =
        (double)writer->profile->period * amount_seconds_in(writer->profile->period_unit) * 1000;
    double interval = period > 0 ? period : 1;
    json_t *object = json_object();
    json_object_set_new(object, "version", json_integer(GECKO_VERSION));
    json_object_set_new(object, "preprocessedProfileVersion", json_integer(PROCESSED_VERSION));
    json_object_set_new(object, "product", json_text(origin_title(writer->profile)));
    json_object_set_new(object, "importedFrom", json_string("mcount " PACKAGE_VERSION));
    json_object_set_new(object, "startTime", json_real(milliseconds(writer->threads.start)));
    json_object_set_new(object, "profilingStartTime", json_integer(0));
    /* The viewer's range stops just short of this. */
    json_object_set_new(object, "profilingEndTime", json_real(writer->end + interval));
    json_object_set_new(object, "interval", json_real(interval));
    json_object_set_new(
        object, "sampleUnits",
        json_pack("{ss ss ss}", "time", "ms", "eventDelay", "ms", "threadCPUDelta", "µs"));
    json_object_set_new(object, "processType", json_integer(0));
    json_object_set_new(object, "stackwalk", json_integer(1));
    json_object_set_new(object, "symbolicated", json_true());
    json_object_set_new(object, "symbolicationNotSupported", json_true());
    json_object_set_new(object, "sourceCodeIsNotOnSearchfox", json_true());
    json_object_set_new(object, "categories", firefox_categories());
    json_object_set_new(object, "markerSchema", marker_schema());
    json_object_set_new(object, "extra", facts(writer));
    /* Left to itself the viewer hides quiet threads, and their markers with them. */
    if (thread_count <= MOST_VISIBLE_THREADS) {
        json_t *visible = json_array();
        for (size_t i = 0; i < thread_count; i++)
            json_array_append_new(visible, json_integer((json_int_t)i));
        json_object_set_new(object, "initialVisibleThreads", visible);
    }
    return object;
}

void export_firefox(const struct export_request *request, FILE *out)
{
    json_start();
    struct writer writer = {
        .profile = request->profile,
        .type = request->type,
        .tables = {.profile = request->profile},
        .threads = threads_of(request->profile),
        .unit = amount_seconds_in(request->type->unit) * 1000,
    };
    json_t *threads = thread_list(&writer);
    json_t *counters = counter_list(&writer, threads);
    json_t *file = json_pack("{so so so}", "meta", meta(&writer, json_array_size(threads)),
                             "threads", threads, "counters", counters);
    firefox_tables_finish(&writer.tables, file);
    json_dumpf(file, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);

    json_decref(file);
    keys_free(&writer.tids);
    free(writer.listed.items);
    threads_free(&writer.threads);
}
