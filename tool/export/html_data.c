#include "tool/export/html_data.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/export/excerpt.h"
#include "tool/export/heaps.h"
#include "tool/export/origin.h"
#include "tool/export/paths.h"
#include "tool/export/threads.h"
#include "tool/model/footprint.h"
#include "tool/model/summary.h"
#include "tool/model/waits.h"
#include "tool/report/namesakes.h"

#include <string.h>

enum { NONE = -1, ARC_DEPTH = 2 };

static json_t *sample_table(const struct profile *profile, const struct sample_type *type,
                            const struct threads *threads, struct paths *paths)
{
    json_t *table = JSON_TABLE("stack", "thread", "weight", "time");
    bool has_times = false;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (!type->values[i])
            continue;
        struct stack stack = profile_stack(profile, sample->stack);
        /* What the caller was inlined into would look like one more call. */
        if (type->is_arcs && stack.depth > ARC_DEPTH)
            stack.depth = ARC_DEPTH;
        int64_t time = threads_time(threads, profile_tags(profile, sample->tags));
        has_times |= time != ABSENT;
        JSON_ADD_ROW(table, json_integer(paths_add(paths, profile, stack)),
                     json_integer(threads->of_tags[sample->tags]), json_integer(type->values[i]),
                     json_optional(time));
    }
    if (!has_times)
        json_object_del(table, "time");
    return table;
}

static json_t *type_list(const struct profile *profile, const struct threads *threads,
                         struct paths *paths)
{
    json_t *list = json_array();
    for (size_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        json_array_append_new(
            list, json_pack("{sb so so so}", "hasStacks", summary_has_stacks(profile, type), "name",
                            json_text(type->name), "unit", json_text(type->unit), "samples",
                            sample_table(profile, type, threads, paths)));
    }
    return list;
}

static json_t *marker_list(const struct profile *profile, const struct threads *threads,
                           struct paths *paths)
{
    json_t *list = json_array();
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const struct tags *tags = profile_tags(profile, sample->tags);
        if (!tags->is_marker || tags->time < 0)
            continue;
        json_t *marker = json_object();
        json_object_set_new(marker, "thread", json_integer(threads->of_tags[sample->tags]));
        json_object_set_new(marker, "time", json_integer(threads_time(threads, tags)));
        json_object_set_new(marker, "duration", json_optional(tags->duration));
        json_object_set_new(marker, "name", json_text(tags->marker));
        json_object_set_new(marker, "text", json_text(tags->text));
        json_object_set_new(
            marker, "stack",
            json_integer(paths_add(paths, profile, profile_stack(profile, sample->stack))));
        json_array_append_new(list, marker);
    }
    return list;
}

static json_t *wait_list(const struct profile *profile, const struct threads *threads)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    json_t *list = json_array();
    for (size_t i = 0; wait && i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        int64_t time = threads_time(threads, profile_tags(profile, sample->tags));
        if (wait->values[i] && time != ABSENT)
            json_array_append_new(list,
                                  json_pack("{sI sI sI so sI}", "thread",
                                            (json_int_t)threads->of_tags[sample->tags], "time",
                                            (json_int_t)time, "weight", (json_int_t)wait->values[i],
                                            "cause", json_text(waits_cause(profile, i)), "caller",
                                            (json_int_t)waits_caller(profile, sample->stack)));
    }
    return list;
}

static json_t *idle_list(const struct profile *profile, const struct threads *threads)
{
    struct thread_waits *waits = waits_by_tags(profile);
    bool *is_listed = allocate(threads->list.count, sizeof *is_listed);
    json_t *list = json_array();
    for (size_t i = 0; waits && i < profile_tags_count(profile); i++) {
        if (waits[i].is_idle && !is_listed[threads->of_tags[i]])
            json_array_append_new(list, json_integer(threads->of_tags[i]));
        is_listed[threads->of_tags[i]] = true;
    }
    free(is_listed);
    free(waits);
    return list;
}

static json_t *heap_list(const struct profile *profile, const struct threads *threads)
{
    json_t *list = json_array();
    heaps all = heaps_of(profile, threads);
    for (size_t i = 0; i < all.count; i++) {
        const struct heap *heap = &all.items[i];
        json_t *table = JSON_TABLE("time", "bytes");
        for (size_t at = 0; at < heap->count; at++)
            JSON_ADD_ROW(table, json_integer(heap->sizes[at].time),
                         json_integer(heap->sizes[at].bytes));
        json_object_set_new(table, "thread", json_integer(heap->thread));
        json_array_append_new(list, table);
    }
    heaps_free(&all);
    return list;
}

static json_t *thread_list(const struct threads *threads)
{
    json_t *list = json_array();
    for (size_t i = 0; i < threads->list.count; i++) {
        const struct thread *thread = &threads->list.items[i];
        json_array_append_new(
            list, json_pack("{so so so so so}", "pid", json_optional(thread->pid), "tid",
                            json_optional(thread->tid), "rank", json_optional(thread->rank), "name",
                            json_text(thread->name), "program", json_text(thread->program)));
    }
    return list;
}

static json_t *loss_list(const struct profile *profile)
{
    json_t *list = json_array();
    for (size_t i = 0; i < profile->losses.count; i++) {
        const struct loss *loss = &profile->losses.items[i];
        char *text = format_string("%s %s", amount_format_count(loss->count).text, loss->what);
        json_array_append_new(list, json_text(text));
        free(text);
    }
    return list;
}

static json_t *module_list(const struct profile *profile)
{
    json_t *list = json_array();
    for (size_t i = 0; i < profile->modules.count; i++)
        json_array_append_new(list, json_text(profile->modules.items[i].name));
    return list;
}

/* Ever shorter forms of a name, for narrow boxes. */
static json_t *short_names(const char *name)
{
    char *forms[] = {shorten_templates(name), shorten_fully(name)};
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(forms[i], i ? forms[i - 1] : name) != 0)
            json_array_append_new(list, json_text(forms[i]));
    free(forms[0]);
    free(forms[1]);
    return list;
}

static json_t *function_table(const struct profile *profile)
{
    json_t *table = JSON_TABLE("name", "module", "origin", "inlined", "short");
    bool *inlined = allocate(profile->functions.count, sizeof *inlined);
    for (size_t i = 0; i < profile->frames.count; i++)
        inlined[profile->frames.items[i].function] |= profile->frames.items[i].is_inlined;
    enum origin *origins = origin_of_functions(profile);
    struct namesake *labels = namesakes_of(profile);
    for (size_t i = 0; i < profile->functions.count; i++)
        JSON_ADD_ROW(table, json_text(labels[i].label),
                     json_integer(profile->functions.items[i].module), json_integer(origins[i]),
                     json_boolean(inlined[i]), short_names(labels[i].label));
    free(inlined);
    namesakes_free(labels, profile->functions.count);
    free(origins);
    return table;
}

static json_t *stack_table(const struct paths *paths)
{
    json_t *table = JSON_TABLE("parent", "frame");
    for (uint32_t i = 0; i < paths->paths.list.count; i++)
        JSON_ADD_ROW(table, json_integer(paths_path(paths, i)->parent),
                     json_integer(paths_path(paths, i)->site));
    return table;
}

static int rising(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static json_t *file_entry(const struct export_request *request, const char *path, uint32_t *lines,
                          size_t count)
{
    int64_t modified = 0;
    sort(lines, count, sizeof *lines, rising);
    json_t *excerpt =
        request->omits_source ? json_object() : excerpt_read(path, lines, count, &modified);
    int64_t recorded = request->profile->start_ns / 1000000000;
    return json_pack("{so sb so}", "path", json_text(path), "changed",
                     recorded > 0 && modified > recorded, "lines", excerpt);
}

static void add_frames_and_files(json_t *data, const struct export_request *request,
                                 const struct paths *paths)
{
    json_t *frames = JSON_TABLE("function", "file", "line");
    struct keys names = {0};
    ARRAY(uint32_t) *lines = allocate(paths->sites.list.count, sizeof *lines);
    for (uint32_t i = 0; i < paths->sites.list.count; i++) {
        const struct site *site = paths_site(paths, i);
        int64_t file = NONE;
        if (*site->file && site->line) {
            file = keys_add(&names, site->file, strlen(site->file));
            ARRAY_ADD(lines[file], site->line);
        }
        JSON_ADD_ROW(frames, json_integer(site->function), json_integer(file),
                     json_integer(site->line));
    }
    json_t *files = json_array();
    for (uint32_t i = 0; i < names.list.count; i++) {
        json_array_append_new(
            files, file_entry(request, keys_get(&names, i), lines[i].items, lines[i].count));
        free(lines[i].items);
    }
    json_object_set_new(data, "frames", frames);
    json_object_set_new(data, "files", files);
    free(lines);
    keys_free(&names);
}

json_t *html_data(const struct export_request *request)
{
    const struct profile *profile = request->profile;
    struct threads threads = threads_of(profile);
    struct paths paths = {0};
    json_t *data = json_object();
    json_object_set_new(data, "title", json_text(origin_title(profile)));
    json_object_set_new(data, "startMilliseconds", json_integer(profile->start_ns / 1000000));
    json_object_set_new(data, "duration", json_integer(profile->duration_ns));
    json_object_set_new(data, "losses", loss_list(profile));
    json_object_set_new(data, "modules", module_list(profile));
    json_object_set_new(data, "functions", function_table(profile));
    json_object_set_new(data, "threads", thread_list(&threads));
    json_object_set_new(data, "firstType", json_integer(request->type - profile->types.items));
    json_object_set_new(data, "types", type_list(profile, &threads, &paths));
    json_object_set_new(data, "waits", wait_list(profile, &threads));
    json_object_set_new(data, "idle", idle_list(profile, &threads));
    json_object_set_new(data, "heaps", heap_list(profile, &threads));
    json_object_set_new(data, "peakResident", json_optional(footprint_peaks(profile).resident));
    json_object_set_new(data, "markers", marker_list(profile, &threads, &paths));
    json_object_set_new(data, "stacks", stack_table(&paths));
    add_frames_and_files(data, request, &paths);
    paths_free(&paths);
    threads_free(&threads);
    return data;
}
