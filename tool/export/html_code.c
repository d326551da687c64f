/* The part of the page's data that is about code. */
#include "tool/export/html.h"

#include "tool/annotate/builds.h"
#include "tool/base/shorten.h"
#include "tool/export/excerpt.h"
#include "tool/export/origin.h"
#include "tool/load/file.h"
#include "tool/report/namesakes.h"

#include <string.h>

enum { NONE = -1 };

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
    json_t *table = JSON_TABLE("function", "file", "line");
    for (uint32_t i = 0; i < paths->sites.list.count; i++) {
        const struct site *site = paths_site(paths, i);
        uint32_t module = profile->functions.items[site->function].module;
        int64_t file = add_line(files, site->file, module, site->line);
        JSON_ADD_ROW(table, json_integer(site->function), json_integer(file),
                     json_integer(file == NONE ? 0 : site->line));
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

static int rising(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static json_t *file_entry(const struct file *file, int64_t built_ns, bool omits_source)
{
    sort(file->lines.items, file->lines.count, sizeof *file->lines.items, rising);
    bool is_read = !omits_source && file->lines.count > 0;
    json_t *excerpt =
        is_read ? excerpt_read(file->path, file->lines.items, file->lines.count) : json_object();
    bool has_changed = is_read && built_ns > 0 && file_written_ns(file->path) > built_ns;
    return json_pack("{so sb so}", "path", json_text(file->path), "changed", has_changed, "lines",
                     excerpt);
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
        json_array_append_new(
            list, file_entry(file, builds[file->module].done_by_ns, request->omits_source));
        free(file->lines.items);
    }
    json_object_set_new(data, "files", list);
    free(files.list.items);
    keys_free(&files.keys);
    free(builds);
}
