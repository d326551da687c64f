#include "tool/report/report.h"

#include "tool/base/text.h"
#include "tool/model/footprint.h"
#include "tool/model/runs.h"
#include "tool/model/sampling.h"
#include "tool/report/json.h"
#include "tool/report/view.h"

#include <string.h>

enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

/* Makes a string value: valid UTF-8 for JSON, or raw bytes for CSV, which escapes them later. */
typedef json_t *text_maker(const char *bytes);

/* All the rows of a view have the same fields, in the same order. */
static json_t *fields_of(const struct view *view, const struct row *row, text_maker *text)
{
    static const char *const relations[] = {"self", "caller", "callee"};
    unsigned has = view->kind->has;
    json_t *fields = json_object();
    json_object_set_new(fields, "name", text(row->name));
    if (has & HAS_PATH)
        json_object_set_new(fields, "path", text(row->file));
    if (has & HAS_PROCESS) {
        json_object_set_new(fields, "rank", json_optional(row->rank));
        json_object_set_new(fields, "pid", json_optional(row->pid));
    }
    if (has & HAS_PROCESS_COUNT)
        json_object_set_new(fields, "processes", json_integer((json_int_t)row->processes));
    if (has & HAS_FUNCTION) {
        json_object_set_new(fields, "module", text(row->module));
        json_object_set_new(fields, "file", text(row->file));
        json_object_set_new(fields, "line", json_integer(row->line));
    }
    if (has & HAS_THREAD)
        json_object_set_new(fields, "tid", json_optional(row->tid));
    if (view->kind->shape == VIEW_TREE)
        json_object_set_new(fields, "depth", json_integer(row->depth));
    if (view->kind->shape == VIEW_CALLERS)
        json_object_set_new(fields, "relation", json_string(relations[row->relation]));
    if (has & HAS_CALLS)
        json_object_set_new(fields, "calls", json_integer(row->cost.calls));
    if (view->clock || view_is_flat(view->kind)) {
        json_object_set_new(fields, "self_seconds", json_real(row->self_seconds));
        json_object_set_new(fields, "total_seconds", json_real(row->total_seconds));
    }
    json_object_set_new(fields, "self", json_integer(row->cost.self));
    json_object_set_new(fields, "total", json_integer(row->cost.total));
    if (has & HAS_COMMAND)
        json_object_set_new(fields, "command", text(row->command));
    if (has & HAS_THREAD && waits_are_in(view->type)) {
        json_object_set_new(fields, "cpu", json_integer(row->waits.cpu));
        json_object_set_new(fields, "waits_in", text(view_waits_in(view, row)));
        json_object_set_new(fields, "idle", json_boolean(row->is_idle));
    }
    if (has & HAS_HOLDER) {
        const char *holder = view_holder(view, row);
        json_object_set_new(fields, "kind", text(row->lock ? row->lock->kind : ""));
        json_object_set_new(fields, "holder", holder ? text(holder) : json_null());
    }
    if (has & HAS_SPANS)
        json_object_update_new(fields,
                               json_pack("{sI sf sf sf sf}", "count", (json_int_t)row->spans.count,
                                         "p50_seconds", (double)row->spans.p50 / 1e9, "p90_seconds",
                                         (double)row->spans.p90 / 1e9, "p99_seconds",
                                         (double)row->spans.p99 / 1e9, "max_seconds",
                                         (double)row->spans.max / 1e9));
    return fields;
}

static void dump(FILE *stream, const char *before, json_t *value)
{
    char *text = json_dumps(value, DUMP_FLAGS);
    if (!text)
        out_of_memory();
    fprintf(stream, "%s%s", before, text);
    free(text);
    json_decref(value);
}

struct writer {
    const struct view *view;
    FILE *stream;
    size_t rows;
};

static void dump_row(const struct row *row, void *context)
{
    struct writer *writer = context;
    dump(writer->stream, writer->rows++ ? ",\n  " : "\n  ",
         fields_of(writer->view, row, json_text));
}

/* A row to a line, so that the whole is never in memory, and grep is of use. */
static void dump_rows(const struct view *view, FILE *stream)
{
    fprintf(stream, ",\n \"%s\": [", view->kind->json_key);
    view_visit(view, dump_row, &(struct writer){view, stream, 0});
    fputs("]", stream);
}

static json_t *optional_seconds(int64_t ns)
{
    return ns == ABSENT ? json_null() : json_real((double)ns / 1e9);
}

static void dump_usage(const struct profile *profile, FILE *stream)
{
    struct usage usage = sampling_usage(profile);
    const char *clock = sampling_is_on_tick(profile) ? "tick" : "task";
    dump(stream, ",\n \"clock\": ", profile->sampling.is_known ? json_string(clock) : json_null());
    dump(stream, ",\n \"runs\": ", json_integer(runs_count(profile)));
    dump(stream, ",\n \"user_seconds\": ", optional_seconds(usage.user_ns));
    dump(stream, ",\n \"system_seconds\": ", optional_seconds(usage.system_ns));
    dump(stream, ",\n \"page_faults\": ", json_optional(usage.page_faults));
}

void report_json(const struct view *view, FILE *stream)
{
    const struct profile *profile = view->profile;
    json_start();
    json_t *losses = json_array();
    for (size_t i = 0; i < profile->losses.count; i++)
        json_array_append_new(losses,
                              json_pack("{sosI}", "what", json_text(profile->losses.items[i].what),
                                        "count", (json_int_t)profile->losses.items[i].count));
    dump(stream, "{\"sample\": ", json_text(view->type->name));
    dump(stream, ",\n \"unit\": ", json_text(view->type->unit));
    dump(stream, ",\n \"total\": ", json_integer(view->type->total));
    dump(stream, ",\n \"samples\": ", json_optional(sampling_count(profile)));
    dump(stream, ",\n \"elapsed_seconds\": ",
         optional_seconds(profile->duration_ns > 0 ? profile->duration_ns : ABSENT));
    dump_usage(profile, stream);
    dump(stream, ",\n \"losses\": ", losses);
    dump(stream, ",\n \"peak_rss_bytes\": ", json_optional(footprint_peaks(profile).resident));
    if (view->kind != VIEW_BY_FUNCTION) {
        struct view functions = view_of(VIEW_BY_FUNCTION, profile, view->type);
        dump_rows(&functions, stream);
        free(functions.rows.items);
    }
    dump_rows(view, stream);
    fputs("}\n", stream);
}

/* Spreadsheets run text that starts with =, +, - or @ as a formula, unless a ' comes before it. */
static void put_csv_text(FILE *stream, const char *text)
{
    char *printable = text_printable(text);
    char first = printable[strspn(printable, " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stream);
    for (const char *c = printable; *c; c++) {
        if (*c == '"')
            fputc('"', stream);
        fputc(*c, stream);
    }
    fputc('"', stream);
    free(printable);
}

static void put_csv_line(FILE *stream, json_t *fields, bool is_heading)
{
    const char *separator = "";
    for (void *field = json_object_iter(fields); field;
         field = json_object_iter_next(fields, field)) {
        json_t *value = json_object_iter_value(field);
        fputs(separator, stream);
        separator = ",";
        if (is_heading)
            fputs(json_object_iter_key(field), stream);
        else if (json_is_string(value))
            put_csv_text(stream, json_string_value(value));
        else if (!json_is_null(value))
            json_dumpf(value, stream, DUMP_FLAGS);
    }
    fputc('\n', stream);
    json_decref(fields);
}

static void put_csv_row(const struct row *row, void *context)
{
    const struct writer *writer = context;
    put_csv_line(writer->stream, fields_of(writer->view, row, json_string_nocheck), false);
}

void report_csv(const struct view *view, FILE *stream)
{
    json_start();
    put_csv_line(stream,
                 fields_of(view, &(struct row){.name = "", .module = "", .file = "", .command = ""},
                           json_string_nocheck),
                 true);
    view_visit(view, put_csv_row, &(struct writer){view, stream, 0});
}
