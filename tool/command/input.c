#include "tool/command/input.h"

#include "tool/base/text.h"
#include "tool/load/allocator.h"
#include "tool/load/default.h"
#include "tool/load/loader.h"
#include "tool/model/build.h"

#include <string.h>

struct profile *input_load(const words *paths, const words *binaries)
{
    struct profile *profile = profile_new();
    struct loader *loader = loader_new(profile);
    struct error error;
    for (size_t i = 0; i < binaries->count; i++)
        if (!loader_use_binary(loader, binaries->items[i], &error))
            fatal("%s: %s", binaries->items[i], error.cause);
    size_t count = paths->count ? paths->count : 1;
    for (size_t i = 0; i < count; i++) {
        const char *path = paths->count ? paths->items[i] : default_profile();
        progress("reading files", i, count);
        if (!loader_add_file(loader, path, &error))
            fatal("%s: %s", path, error.cause);
    }
    progress_end();
    loader_free(loader);
    return profile;
}

static bool is_memory(const char *type)
{
    return text_starts_with(type, "alloc_") || text_starts_with(type, "inuse_") ||
           text_is_word(type, TYPE_PEAK_SPACE);
}

const struct sample_type *input_type(const struct profile *profile, const char *name)
{
    if (!name)
        return &profile->types.items[profile->default_type];
    const struct sample_type *type = profile_match_type(profile, name);
    if (type)
        return type;
    char list[512] = "";
    for (size_t i = 0; i < profile->types.count; i++) {
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "",
                 profile->types.items[i].name);
    }
    if (text_is_word(name, TYPE_WAIT) || text_is_word(name, TYPE_WALL))
        fatal("--sample %s: the profile has only %s; record waits with 'mcount run --wall'", name,
              list);
    bool lacks_memory = is_memory(name) && !profile_find_type(profile, TYPE_ALLOC_SPACE);
    if (!lacks_memory && text_is_word(name, TYPE_PEAK_SPACE))
        fatal("--sample %s: the profile has only %s; record it again with this release's 'mcount "
              "run --alloc'",
              name, list);
    if (!lacks_memory)
        fatal("--sample %s: the profile has only %s", name, list);
    const char *cause = allocator_explain(profile);
    fatal("--sample %s: the profile has only %s; %s", name, list,
          cause ? cause : "record memory with 'mcount run --alloc'");
}

static const char *advice_for(const struct profile *profile, const struct sample_type *type)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (type->is_arcs)
        return "compile and link the program with -pg to count them";
    const struct sample_type *allocated = profile_find_type(profile, TYPE_ALLOC_SPACE);
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    if (text_starts_with(type->name, "inuse_") && peak && peak->total > 0)
        return "every sampled block was freed; --sample peak_space shows what filled the heap at "
               "its largest";
    if (text_starts_with(type->name, "inuse_") && allocated && allocated->total > 0)
        return "every sampled block was freed; --sample alloc_space shows them";
    if (is_memory(type->name))
        return "the program took little or nothing from malloc and new; MCOUNT_ALLOC_BYTES=1 "
               "records every block of theirs, but none from mmap or a program's own allocator";
    if (strcmp(type->name, TYPE_CPU) != 0)
        return "try another type with --sample";
    if (calls && calls->total > 0)
        return "give the program more work, or see its calls with --sample calls";
    if (profile_find_type(profile, TYPE_WAIT))
        return "see where the program waited with --sample wall";
    return "the program may have been too short, paused or only waiting; give it more work, or see "
           "its waits with 'mcount run --wall'";
}

bool input_explain_empty(const struct profile *profile, const struct sample_type *type)
{
    char *cause = is_memory(type->name) ? allocator_explain(profile) : NULL;
    if (type->total == 0)
        warn("the profile has no %s%s: %s", type->name, type->is_arcs ? "" : " samples",
             cause ? cause : advice_for(profile, type));
    else if (cause)
        warn("%s", cause);
    free(cause);
    return type->total == 0;
}
