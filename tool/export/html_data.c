#include "tool/export/html.h"

#include "tool/annotate/listing.h"
#include "tool/base/message.h"
#include "tool/export/heaps.h"
#include "tool/export/origin.h"
#include "tool/model/footprint.h"
#include "tool/model/idle.h"
#include "tool/model/locks.h"
#include "tool/model/mine.h"
#include "tool/model/runs.h"
#include "tool/model/sampling.h"
#include "tool/model/summary.h"
#include "tool/model/time_axis.h"
#include "tool/model/waits.h"
#include "tool/report/headline.h"
#include "tool/report/remarks.h"

#include <string.h>

struct writer {
    const struct export_request *request;
    const struct profile *profile;
    struct threads threads;
    struct time_axis axis;
    struct paths paths;
};

json_t *html_remarks(const remarks *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const struct remark *remark = &list->items[i];
        json_array_append_new(array, json_pack("{ss so sb sb}", "code", remark->code, "text",
                                               json_text(remark->text), "warns",
                                               remark->flags & REMARK_WARNS, "isOfWhole",
                                               remark->flags & REMARK_OF_WHOLE));
    }
    return array;
}

static int64_t time_of(const struct writer *writer, const struct sample *sample)
{
    return time_axis_place(&writer->axis, profile_tags(writer->profile, sample->tags)->time);
}

static json_t *stack_of(struct writer *writer, uint32_t stack)
{
    return json_integer(
        paths_add(&writer->paths, writer->profile, profile_stack(writer->profile, stack)));
}

static json_t *thread_of(const struct writer *writer, const struct sample *sample)
{
    return json_integer(writer->threads.of_tags[sample->tags]);
}

static json_t *tail_call_column(const struct writer *writer, const struct sample_type *calls)
{
    const bool *is_tail_call = listings_scales(writer->request->listings, calls).is_tail_call;
    json_t *column = json_array();
    for (size_t i = 0; i < writer->profile->samples.count; i++)
        if (calls->values[i])
            json_array_append_new(
                column, json_integer(is_tail_call[writer->profile->samples.items[i].stack]));
    return column;
}

static json_t *sample_table(struct writer *writer, const struct sample_type *type)
{
    json_t *table = JSON_TABLE("stack", "thread", "weight", "time", "isWait");
    const struct sample_type *wait = profile_find_type(writer->profile, TYPE_WAIT);
    bool has_times = false;
    for (size_t i = 0; i < writer->profile->samples.count; i++) {
        const struct sample *sample = &writer->profile->samples.items[i];
        if (!type->values[i])
            continue;
        int64_t time = time_of(writer, sample);
        has_times |= time != ABSENT;
        JSON_ADD_ROW(table, stack_of(writer, sample->stack), thread_of(writer, sample),
                     json_integer(type->values[i]), json_optional(time),
                     json_integer(wait && wait->values[i] > 0));
    }
    if (!has_times)
        json_object_del(table, "time");
    if (!has_times || !waits_are_in(type))
        json_object_del(table, "isWait");
    if (type->is_arcs && writer->request->listings)
        json_object_set_new(table, "isTailCall", tail_call_column(writer, type));
    return table;
}

static json_t *part_of(struct writer *writer, const struct remark_part *part)
{
    json_t *stacks = json_array();
    json_t *functions = json_array();
    for (size_t i = 0; i < part->stacks.count; i++)
        json_array_append_new(stacks, stack_of(writer, part->stacks.items[i]));
    for (size_t i = 0; i < part->functions.count; i++)
        json_array_append_new(functions, json_integer(part->functions.items[i]));
    return json_pack("{so so}", "stacks", stacks, "functions", functions);
}

static void add_remarks(json_t *entry, struct writer *writer, size_t number)
{
    const struct export_request *request = writer->request;
    const struct sample_type *type = &request->profile->types.items[number];
    int64_t whole = request->whole_totals ? request->whole_totals[number] : type->total;
    struct remark_subject subject = {request->profile, type, whole,
                                     .has_cut_stacks = request->has_cut_stacks,
                                     .is_for_page = true};
    remarks list = {0};
    remarks_add(&list, &subject);
    json_t *array = html_remarks(&list);
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].part.stacks.count + list.items[i].part.functions.count > 0)
            json_object_set_new(json_array_get(array, i), "part",
                                part_of(writer, &list.items[i].part));
    json_object_set_new(entry, "remarks", array);
    remarks_free(&list);
    /* If the filters removed everything, a remark says so, and advice on recording would be
     * wrong. */
    if (whole == 0 || type->total > 0)
        remarks_add_absence(&list, &subject);
    json_object_set_new(entry, "absence", html_remarks(&list));
    remarks_free(&list);
}

static void add_descriptor(json_t *entry, const struct sample_type *type)
{
    const struct type_descriptor *about = type_about(type);
    json_object_update_new(entry, json_pack("{so sb sb sb}", "title",
                                            json_text(about->title ? about->title : type->name),
                                            "isArcs", type->is_arcs, "hasWaits",
                                            waits_are_in(type) && type->id != TYPE_BLOCKING,
                                            "isPeak", about->measure == MEASURE_PEAK));
}

static json_t *type_list(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    json_t *list = json_array();
    for (size_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        json_t *entry =
            json_pack("{sb so so sf so}", "hasStacks", summary_has_stacks(profile, type), "name",
                      json_text(type->name), "unit", json_text(type->unit), "grain",
                      sampling_sample_weight(profile, type), "samples", sample_table(writer, type));
        add_descriptor(entry, type);
        add_remarks(entry, writer, i);
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *marker_list(struct writer *writer)
{
    json_t *list = json_array();
    for (size_t i = 0; i < writer->profile->samples.count; i++) {
        const struct sample *sample = &writer->profile->samples.items[i];
        const struct tags *tags = profile_tags(writer->profile, sample->tags);
        if (!tags->is_marker || tags->time < 0)
            continue;
        json_t *marker = json_object();
        json_object_set_new(marker, "thread", thread_of(writer, sample));
        json_object_set_new(marker, "time", json_integer(time_of(writer, sample)));
        json_object_set_new(marker, "duration", json_optional(tags->duration));
        json_object_set_new(marker, "name", json_text(tags->marker));
        json_object_set_new(marker, "text", json_text(tags->text));
        json_object_set_new(marker, "stack", stack_of(writer, sample->stack));
        json_array_append_new(list, marker);
    }
    return list;
}

/* The name of the lock that a sample waits for, or null. A bare futex is mostly a condition. */
static json_t *lock_of(const struct profile *profile, const struct sample *sample)
{
    const struct lock *lock = locks_find(profile, profile_tags(profile, sample->tags));
    return lock && strcmp(lock->kind, LOCK_FUTEX) != 0 ? json_text(lock->name) : json_null();
}

/* For how long the sample's wait had been seen when it ended. A file without that label gives no
 * reason to doubt the weight. */
static int64_t seen_for(const struct tags *tags, int64_t weight)
{
    const struct tag *since = tags_find(tags, KEY_SINCE);
    return since ? tags->time - MIN(MAX(since->number, 0), tags->time) : weight;
}

static json_t *wait_list(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    json_t *list = json_array();
    for (size_t i = 0; wait && i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        int64_t time = time_of(writer, sample);
        if (wait->values[i] && time != ABSENT)
            json_array_append_new(
                list, json_pack("{so sI sI sI so so sI so}", "thread", thread_of(writer, sample),
                                "time", (json_int_t)time, "since",
                                (json_int_t)(time - seen_for(profile_tags(profile, sample->tags),
                                                             wait->values[i])),
                                "weight", (json_int_t)wait->values[i], "stack",
                                stack_of(writer, sample->stack), "cause",
                                json_text(waits_cause(profile, i)), "caller",
                                (json_int_t)waits_caller(profile, sample->stack), "lock",
                                lock_of(profile, sample)));
    }
    return list;
}

static json_t *idle_list(const struct profile *profile, const struct threads *threads)
{
    bool *is_listed = allocate(threads->list.count, sizeof *is_listed);
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        if (idle_has(profile, profile_tags(profile, i)) && !is_listed[threads->of_tags[i]])
            json_array_append_new(list, json_integer(threads->of_tags[i]));
        is_listed[threads->of_tags[i]] = true;
    }
    free(is_listed);
    return list;
}

static json_t *lock_list(const struct profile *profile)
{
    uint32_t *numbers = locks_by_waiter(profile);
    json_t *list = json_array();
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct lock *lock = numbers[i] ? &profile->locks.items[numbers[i] - 1] : NULL;
        if (lock)
            json_array_append_new(
                list,
                json_pack(
                    "{sI so so}", "waiter", (json_int_t)i, "name", json_text(lock->name), "holder",
                    json_optional(lock->holder == NO_HOLDER ? ABSENT : (int64_t)lock->holder)));
    }
    free(numbers);
    return list;
}

static json_t *heap_list(const struct writer *writer)
{
    json_t *list = json_array();
    heaps all = heaps_of(writer->profile, &writer->threads);
    for (size_t i = 0; i < all.count; i++) {
        const struct heap *heap = &all.items[i];
        json_t *table = JSON_TABLE("time", "bytes");
        for (size_t at = 0; at < heap->count; at++) {
            int64_t time = writer->threads.start + heap->sizes[at].time;
            JSON_ADD_ROW(table, json_integer(time_axis_place(&writer->axis, time)),
                         json_integer(heap->sizes[at].bytes));
        }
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

static json_t *end_list(const struct time_axis *axis)
{
    json_t *list = json_array();
    for (size_t i = 1; i <= axis->list.count; i++)
        json_array_append_new(list, json_integer(axis->places[i]));
    return list;
}

static json_t *warning_list(void)
{
    const struct keys *warnings = warnings_kept();
    json_t *list = json_array();
    for (uint32_t i = 0; i < warnings->list.count; i++)
        json_array_append_new(list, json_text(keys_get(warnings, i)));
    return list;
}

void html_set_mine(json_t *data, const bool *is_mine, size_t count)
{
    json_t *column = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(column, json_boolean(is_mine[i]));
    json_object_set_new(json_object_get(data, "functions"), "mine", column);
}

static void add_mine(json_t *data, const struct profile *profile)
{
    struct mine mine = {0};
    mine_note_calls(&mine, profile);
    bool *is_mine = mine_functions(&mine, profile);
    html_set_mine(data, is_mine, profile->functions.count);
    free(is_mine);
    mine_free(&mine);
}

json_t *html_data(const struct export_request *request)
{
    const struct profile *profile = request->profile;
    struct writer writer = {request, profile, .threads = threads_of(profile)};
    writer.axis = time_axis_of(profile);
    json_start();
    json_t *data = json_object();
    json_object_set_new(data, "title", json_text(origin_title(profile)));
    json_object_set_new(data, "startMilliseconds", json_integer(profile->start_ns / 1000000));
    json_object_set_new(data, "duration", json_integer(profile->duration_ns));
    json_object_set_new(data, "sampleCount", json_optional(sampling_count(profile)));
    json_object_set_new(data, "sampleMargin", json_real(sampling_margin(profile)));
    struct census census = census_of(profile);
    json_object_set_new(data, "processCount", json_integer(census.processes));
    json_object_set_new(data, "threadCount", json_integer(census.threads));
    char *usage = headline_usage(profile);
    json_object_set_new(data, "usage", json_text(usage ? usage : ""));
    free(usage);
    json_object_set_new(data, "runs", json_integer(runs_count(profile)));
    json_object_set_new(data, "hasExactCalls",
                        json_boolean(!profile_comment(profile, COMMENT_FOREIGN_CALLS)));
    json_object_set_new(data, "periodEnds", end_list(&writer.axis));
    json_object_set_new(data, "warnings", warning_list());
    json_object_set_new(data, "filters", json_text(request->filters ? request->filters : ""));
    json_object_set_new(data, "hasCutStacks", json_boolean(request->has_cut_stacks));
    json_object_set_new(data, "threads", thread_list(&writer.threads));
    json_object_set_new(data, "firstType", json_integer(request->type - profile->types.items));
    json_object_set_new(data, "types", type_list(&writer));
    json_object_set_new(data, "waits", wait_list(&writer));
    json_object_set_new(data, "idle", idle_list(profile, &writer.threads));
    json_object_set_new(data, "locks", lock_list(profile));
    json_object_set_new(data, "heaps", heap_list(&writer));
    json_object_set_new(data, "peakResident", json_optional(footprint_peaks(profile).resident));
    json_object_set_new(data, "markers", marker_list(&writer));
    html_add_code(data, request, &writer.paths);
    add_mine(data, profile);
    paths_free(&writer.paths);
    time_axis_free(&writer.axis);
    threads_free(&writer.threads);
    return data;
}
