/* The part of the page's data that is about code. */
#include "tool/export/html.h"

#include "tool/annotate/builds.h"
#include "tool/annotate/listing.h"
#include "tool/base/shorten.h"
#include "tool/export/origin.h"
#include "tool/report/namesakes.h"

#include <inttypes.h>
#include <string.h>

enum { NONE = -1, CONTEXT_LINES = 3, LONGEST_LINE = 400 };

/* A source file may have changed for one build and not for another, so each module has its own. */
struct file {
    const char *path;
    uint32_t module;
    ARRAY(uint32_t) lines;
};

struct files {
    struct keys keys;
    ARRAY(struct file) list;
};

/* Returns the file's number, or NONE for no path. A line of 0 is none. */
static int64_t add_line(struct files *files, const char *path, uint32_t module, uint32_t line)
{
    if (!path[0])
        return NONE;
    uint64_t key[] = {(uintptr_t)path, module};
    uint32_t number = keys_add(&files->keys, key, sizeof key);
    while (number >= files->list.count)
        ARRAY_ADD(files->list, (struct file){.path = path, .module = module});
    if (line)
        ARRAY_ADD(files->list.items[number].lines, line);
    return number;
}

static json_t *module_list(const struct profile *profile, const struct build *builds)
{
    json_t *list = json_array();
    for (size_t i = 0; i < profile->modules.count; i++)
        json_array_append_new(list, json_pack("{so sb}", "name",
                                              json_text(profile->modules.items[i].name),
                                              "lacksDebugData", builds[i].lacks_debug_data));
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

static json_t *function_table(const struct profile *profile, struct files *files)
{
    json_t *table = JSON_TABLE("name", "plain", "module", "file", "origin", "inlined", "short");
    bool *inlined = allocate(profile->functions.count, sizeof *inlined);
    for (size_t i = 0; i < profile->frames.count; i++)
        inlined[profile->frames.items[i].function] |= profile->frames.items[i].is_inlined;
    enum origin *origins = origin_of_functions(profile);
    /* Functions of one name get distinct labels even across modules, which most views omit. */
    struct namesake *labels = namesakes_new(profile, false);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        const char *label = labels[i].display_name;
        JSON_ADD_ROW(table, json_text(label),
                     strcmp(label, function->name) ? json_text(function->name) : json_null(),
                     json_integer(function->module),
                     json_integer(add_line(files, function->file, function->module, 0)),
                     json_integer(origins[i]), json_boolean(inlined[i]), short_names(label));
    }
    free(inlined);
    namesakes_free(labels, profile->functions.count);
    free(origins);
    return table;
}

static json_t *frame_table(const struct profile *profile, const struct paths *paths,
                           struct files *files)
{
    json_t *table = JSON_TABLE("function", "file", "line", "inlined");
    for (uint32_t i = 0; i < paths->sites.list.count; i++) {
        const struct site *site = paths_site(paths, i);
        uint32_t module = profile->functions.items[site->function].module;
        int64_t file = add_line(files, site->file, module, site->line);
        JSON_ADD_ROW(table, json_integer(site->function), json_integer(file),
                     json_integer(file == NONE ? 0 : site->line), json_boolean(site->is_inlined));
    }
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

json_t *html_source_line(const char *text)
{
    char *cut = format_string("%.*s", LONGEST_LINE, text);
    json_t *string = json_text(cut);
    free(cut);
    return string;
}

static void add_lines_around(json_t *excerpt, const struct source_text *text, uint32_t line)
{
    for (uint32_t near = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1;
         near <= text->lines.count && near <= line + CONTEXT_LINES; near++) {
        char key[16];
        snprintf(key, sizeof key, "%" PRIu32, near);
        if (!json_object_get(excerpt, key))
            json_object_set_new(excerpt, key, html_source_line(source_text_line(text, near)));
    }
}

static json_t *file_entry(const struct export_request *request, const struct file *file,
                          int64_t built_ns)
{
    json_t *excerpt = json_object();
    struct source_text text = {0};
    bool is_wanted = !request->omits_source && file->lines.count > 0;
    if (is_wanted)
        text = source_text_read(&request->listings->folders, file->path,
                                request->profile->modules.items[file->module].build_id, built_ns);
    for (size_t i = 0; i < file->lines.count; i++)
        add_lines_around(excerpt, &text, file->lines.items[i]);
    json_t *entry =
        json_pack("{so sb sb so}", "path", json_text(file->path), "changed", text.has_changed,
                  "isMissing", is_wanted && !text.data, "lines", excerpt);
    source_text_free(&text);
    return entry;
}

void html_add_code(json_t *data, const struct export_request *request, const struct paths *paths)
{
    const struct profile *profile = request->profile;
    struct build *builds = builds_of(profile);
    struct files files = {0};
    json_object_set_new(data, "modules", module_list(profile, builds));
    json_object_set_new(data, "stacks", stack_table(paths));
    json_object_set_new(data, "frames", frame_table(profile, paths, &files));
    json_object_set_new(data, "functions", function_table(profile, &files));
    json_t *list = json_array();
    for (size_t i = 0; i < files.list.count; i++) {
        const struct file *file = &files.list.items[i];
        json_array_append_new(list, file_entry(request, file, builds[file->module].done_by_ns));
        free(file->lines.items);
    }
    json_object_set_new(data, "files", list);
    free(files.list.items);
    keys_free(&files.keys);
    free(builds);
}
