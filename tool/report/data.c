#include "tool/report/data.h"

#include "tool/base/text.h"

#include <jansson.h>
#include <string.h>

enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

static json_t *string(const char *bytes)
{
    char *text = text_utf8(bytes);
    json_t *value = json_string(text);
    free(text);
    return value;
}

static json_t *tag(int64_t number)
{
    return number == ABSENT ? json_null() : json_integer(number);
}

static void set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        out_of_memory();
}

static void set_identity(json_t *fields, enum view_kind kind, const struct row *row)
{
    static const char *const relations[] = {"self", "caller", "callee"};
    set(fields, "name", string(row->name));
    if (kind == BY_MODULE || kind == BY_PROCESS)
        set(fields, "path", string(row->file));
    if (kind == BY_THREAD || kind == BY_PROCESS) {
        set(fields, "rank", tag(row->rank));
        set(fields, "pid", tag(row->pid));
    } else if (kind != BY_MODULE) {
        set(fields, "module", string(row->module));
        set(fields, "file", string(row->file));
        set(fields, "line", json_integer(row->line));
    }
    if (kind == BY_THREAD)
        set(fields, "tid", tag(row->tid));
    if (kind == VIEW_TREE)
        set(fields, "depth", json_integer(row->depth));
    if (kind == VIEW_CALLERS)
        set(fields, "relation", json_string(relations[row->relation]));
}

/* All the rows of a view have the same fields, in the same order. */
static json_t *fields_of(const struct view *view, const struct row *row)
{
    json_t *fields = json_object();
    set_identity(fields, view->kind, row);
    if (view->kind != BY_THREAD && view->kind != VIEW_TREE)
        set(fields, "calls", json_integer(row->cost.calls));
    if (view->clock || view->kind < VIEW_TREE) {
        set(fields, "self_seconds", json_real(row->self_seconds));
        set(fields, "total_seconds", json_real(row->total_seconds));
    }
    set(fields, "self", json_integer(row->cost.self));
    set(fields, "total", json_integer(row->cost.total));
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

/* A row to a line, so that the whole is never in memory, and grep is of use. */
static void dump_rows(const struct view *view, FILE *stream)
{
    static const char *const keys[] = {"functions", "lines", "modules", "threads",
                                       "processes", "tree",  "callers"};
    fprintf(stream, ",\n \"%s\": [", keys[view->kind]);
    for (size_t i = 0; i < view->rows.count; i++)
        dump(stream, i ? ",\n  " : "\n  ", fields_of(view, &view->rows.items[i]));
    fputs("]", stream);
}

void report_json(const struct view *view, FILE *stream)
{
    const struct profile *profile = view->profile;
    json_t *losses = json_array();
    for (size_t i = 0; i < profile->losses.count; i++)
        json_array_append_new(losses,
                              json_pack("{sosI}", "what", string(profile->losses.items[i].what),
                                        "count", (json_int_t)profile->losses.items[i].count));
    dump(stream, "{\"sample\": ", string(view->type->name));
    dump(stream, ",\n \"unit\": ", string(view->type->unit));
    dump(stream, ",\n \"total\": ", json_integer(view->type->total));
    dump(stream, ",\n \"losses\": ", losses);
    if (view->kind != BY_FUNCTION) {
        struct view functions = view_by(BY_FUNCTION, profile, view->type);
        dump_rows(&functions, stream);
        free(functions.rows.items);
    }
    dump_rows(view, stream);
    fputs("}\n", stream);
}

/* A spreadsheet takes some beginnings for a formula, quoted or not, unless an apostrophe is first.
 */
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

void report_csv(const struct view *view, FILE *stream)
{
    put_csv_line(stream, fields_of(view, &(struct row){.name = "", .module = "", .file = ""}),
                 true);
    for (size_t i = 0; i < view->rows.count; i++)
        put_csv_line(stream, fields_of(view, &view->rows.items[i]), false);
}
