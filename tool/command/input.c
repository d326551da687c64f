#include "tool/command/input.h"

#include "tool/load/allocator.h"
#include "tool/load/checkpoint.h"
#include "tool/load/default.h"
#include "tool/load/libraries.h"
#include "tool/model/build.h"
#include "tool/model/idle.h"
#include "tool/model/locks.h"
#include "tool/report/remarks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void find_left_out(struct profile *profile, const char *path)
{
    library_files files = library_files_beside(path);
    if (files.count > 0)
        profile->left_out = profile_string(profile, files.items[0].path);
    library_files_free(&files);
}

/* The folder of a run may hold an empty checkpoint, or a profile that a checkpoint has replaced. */
static bool adds_nothing(const char *path, const words *paths)
{
    char *newer = checkpoint_replacing(path);
    bool is_replaced = false;
    for (size_t i = 0; newer && i < paths->count; i++)
        is_replaced |= strcmp(paths->items[i], newer) == 0;
    free(newer);
    return is_replaced || checkpoint_state(path) == CHECKPOINT_EMPTY;
}

void input_load_into(struct profile *profile, struct loader *loader, const words *paths,
                     const words *binaries)
{
    profile->has_windows = true;
    struct error error;
    for (size_t i = 0; i < binaries->count; i++)
        if (!loader_use_binary(loader, binaries->items[i], &error))
            fatal("%s: %s", binaries->items[i], error.cause);
    size_t plain_count = 0;
    size_t count = paths->count ? paths->count : 1;
    for (size_t i = 0; i < count; i++) {
        const char *path = paths->count ? paths->items[i] : default_profile();
        int64_t runs_before = profile->runs;
        progress("reading files", i, count);
        bool is_last_and_none_read = i + 1 == count && profile->types.count == 0;
        if (!is_last_and_none_read && adds_nothing(path, paths))
            continue;
        if (!loader_add_file(loader, path, &error))
            fatal("%s: %s", path, error.cause);
        plain_count += profile->runs == runs_before;
        if (paths->count == 0)
            loader_add_libraries(loader, path);
    }
    if (profile->runs > 0 && plain_count > 1)
        warn("the %zu files that were recorded without --repeat count as one run together; record "
             "each run with --repeat 1",
             plain_count);
    if (paths->count == 1)
        find_left_out(profile, paths->items[0]);
    idle_decide(profile);
    locks_decide(profile);
    progress_end();
}

struct profile *input_load(const words *paths, const words *binaries)
{
    struct profile *profile = profile_new();
    struct loader *loader = loader_new(profile);
    input_load_into(profile, loader, paths, binaries);
    loader_free(loader);
    return profile;
}

source_folders input_source_folders(const words *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        struct stat status;
        if (stat(folders->items[i], &status) < 0)
            fatal("--source %s: %s", folders->items[i], strerror(errno));
        if (!S_ISDIR(status.st_mode))
            fatal("--source %s: not a folder; name the folder that the file is in",
                  folders->items[i]);
    }
    return (source_folders){folders->items, folders->count, folders->capacity};
}

/* Returns, for free(), how to record a type that the profile lacks; NULL if that is not known. */
static char *advice_for_missing(const struct profile *profile, enum type_id id)
{
    const struct type_descriptor *wanted = &type_descriptors[id];
    const char *option = need_option(wanted->need);
    if (wanted->need == NEEDS_WAITS && !profile_find_type(profile, TYPE_WAIT))
        return format_string("record waits with 'mcount run %s'", option);
    if (wanted->need == NEEDS_ALLOCATIONS && !profile_find_type(profile, TYPE_ALLOC_SPACE)) {
        char *cause = allocator_explain(profile);
        return cause ? cause : format_string("record memory with 'mcount run %s'", option);
    }
    if (id == TYPE_KERNEL || id == TYPE_PEAK_SPACE ||
        id == TYPE_BLOCKING) /* earlier releases did not record these */
        return format_string("'mcount run%s%s' records it, since version 1.0", option ? " " : "",
                             option ? option : "");
    return NULL;
}

const struct sample_type *input_type(const struct profile *profile, const char *name)
{
    const struct sample_type *type = profile_match_type(profile, name);
    if (type)
        return type;
    char list[512];
    profile_list_types(profile, list, sizeof list);
    const char *advice = advice_for_missing(profile, type_id_typed(name));
    fatal("--sample %s: the profile has only %s%s%s", name, list, advice ? "; " : "",
          advice ? advice : "");
}

void input_explain_empty(const struct profile *profile, const struct sample_type *type)
{
    remarks list = {0};
    remarks_add_absence(&list, &(struct remark_subject){profile, .type = type});
    remarks_print(&list);
}
