#include "tool/export/firefox_tables.h"

#include "tool/export/origin.h"

#include <string.h>

enum { RESOURCE_LIBRARY = 1, NO_RESOURCE = -1, NO_ADDRESS = -1 };

json_t *firefox_string(struct firefox_tables *tables, const char *text)
{
    return json_integer(keys_add(&tables->strings, text, strlen(text)));
}

json_t *firefox_stack(struct firefox_tables *tables, uint32_t stack)
{
    return json_optional(
        paths_add(&tables->paths, tables->profile, profile_stack(tables->profile, stack)));
}

json_t *firefox_categories(void)
{
    static const char *const categories[ORIGIN_COUNT][2] = {
        [ORIGIN_OTHER] = {"Other", "grey"},
        [ORIGIN_PROGRAM] = {"Program", "orange"},
        [ORIGIN_LIBRARY] = {"Library", "blue"},
        [ORIGIN_LABEL] = {"Label", "purple"},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < ORIGIN_COUNT; i++)
        json_array_append_new(list, json_pack("{ss ss s[s]}", "name", categories[i][0], "color",
                                              categories[i][1], "subcategories", "Other"));
    return list;
}

static json_t *line_number(uint32_t line)
{
    return line ? json_integer(line) : json_null();
}

/* Module N is library and resource N - 1. */
static json_t *resource_table(struct firefox_tables *tables, json_t *libraries)
{
    json_t *table = JSON_TABLE("lib", "name", "host", "type");
    for (size_t i = NO_MODULE + 1; i < tables->profile->modules.count; i++) {
        const struct module *module = &tables->profile->modules.items[i];
        JSON_ADD_ROW(table, json_integer((json_int_t)i - 1), firefox_string(tables, module->name),
                     json_null(), json_integer(RESOURCE_LIBRARY));
        json_array_append_new(
            libraries, json_pack("{so so so so ss ss so}", "name", json_text(module->name), "path",
                                 json_text(module->path), "debugName", json_text(module->name),
                                 "debugPath", json_text(module->path), "arch", "", "breakpadId", "",
                                 "codeId", json_text(module->build_id)));
    }
    return table;
}

static json_t *function_table(struct firefox_tables *tables, json_t *sources)
{
    json_t *table = JSON_TABLE("name", "isJS", "relevantForJS", "resource", "source", "lineNumber",
                               "columnNumber");
    struct keys files = {0};
    for (size_t i = 0; i < tables->profile->functions.count; i++) {
        const struct function *function = &tables->profile->functions.items[i];
        size_t known = files.list.count;
        int64_t source = ABSENT;
        if (*function->file)
            source = keys_add(&files, function->file, strlen(function->file));
        if (files.list.count > known)
            JSON_ADD_ROW(sources, json_null(), firefox_string(tables, function->file));
        /* The viewer's filter for script frames then leaves just the labels. */
        json_t *is_script = json_boolean(function->kind == FUNCTION_LABEL);
        JSON_ADD_ROW(table, firefox_string(tables, function->name), json_false(), is_script,
                     json_integer(function->module == NO_MODULE ? NO_RESOURCE
                                                                : (json_int_t)function->module - 1),
                     json_optional(source), line_number(function->line), json_null());
    }
    keys_free(&files);
    return table;
}

static json_t *frame_table(const struct firefox_tables *tables)
{
    json_t *table = JSON_TABLE("func", "line", "category", "subcategory", "address", "inlineDepth",
                               "nativeSymbol", "innerWindowID", "column");
    enum origin *origins = origin_of_functions(tables->profile);
    for (uint32_t i = 0; i < tables->paths.sites.list.count; i++) {
        const struct site *site = paths_site(&tables->paths, i);
        /* The viewer looks for a frame's line in its function's file. */
        bool is_in_own_file = site->file == tables->profile->functions.items[site->function].file;
        JSON_ADD_ROW(
            table, json_integer(site->function), line_number(is_in_own_file ? site->line : 0),
            json_integer(origins[site->function]), json_integer(0), json_integer(NO_ADDRESS),
            json_integer(0), json_null(), json_null(), json_null());
    }
    free(origins);
    return table;
}

static json_t *stack_table(const struct paths *paths)
{
    json_t *table = JSON_TABLE("frame", "prefix");
    for (uint32_t i = 0; i < paths->paths.list.count; i++)
        JSON_ADD_ROW(table, json_integer(paths_path(paths, i)->site),
                     json_optional(paths_path(paths, i)->parent));
    return table;
}

void firefox_tables_finish(struct firefox_tables *tables, json_t *file)
{
    json_t *libraries = json_array();
    json_t *shared = json_object();
    json_t *sources = JSON_TABLE("uuid", "filename");
    json_object_set_new(shared, "resourceTable", resource_table(tables, libraries));
    json_object_set_new(shared, "funcTable", function_table(tables, sources));
    json_object_set_new(shared, "sources", sources);
    json_object_set_new(shared, "frameTable", frame_table(tables));
    json_object_set_new(shared, "stackTable", stack_table(&tables->paths));
    json_object_set_new(shared, "nativeSymbols",
                        JSON_TABLE("libIndex", "address", "name", "functionSize"));
    json_t *strings = json_array();
    for (uint32_t i = 0; i < tables->strings.list.count; i++)
        json_array_append_new(strings, json_text(keys_get(&tables->strings, i)));
    json_object_set_new(shared, "stringArray", strings);
    json_object_set_new(file, "libs", libraries);
    json_object_set_new(file, "shared", shared);
    keys_free(&tables->strings);
    paths_free(&tables->paths);
}
