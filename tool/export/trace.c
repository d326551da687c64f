#include "tool/export/trace.h"

#include "tool/export/origin.h"

#include <inttypes.h>

char *trace_title(const struct export_request *request)
{
    const struct profile *profile = request->profile;
    char *title =
        format_string("%s: %s%s%s", origin_title(profile), request->type->name,
                      request->filters ? " " : "", request->filters ? request->filters : "");
    for (size_t i = 0; i < profile->losses.count; i++) {
        const struct loss *loss = &profile->losses.items[i];
        char *longer =
            format_string("%s; not recorded: %" PRId64 " %s", title, loss->count, loss->what);
        free(title);
        title = longer;
    }
    return title;
}

json_t *trace_take_text(char *text)
{
    json_t *string = json_text(text);
    free(text);
    return string;
}

void trace_add_source(json_t *object, const struct function *function)
{
    if (*function->file)
        json_object_set_new(object, "file", json_text(function->file));
    if (*function->file && function->line)
        json_object_set_new(object, "line", json_integer(function->line));
}

void trace_print(FILE *out, const char *before, json_t *value)
{
    fputs(before, out);
    json_dumpf(value, out, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}
