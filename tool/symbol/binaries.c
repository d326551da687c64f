#include "tool/symbol/binaries.h"

#include "gmon/run_folder.h"
#include "tool/symbol/fetch.h"

#include <string.h>
#include <sys/stat.h>

static bool is_build_of(const struct binary *binary, const struct module *module)
{
    return strcasecmp(binary->build_id, module->build_id) == 0 &&
           (module->build_id[0] || strcmp(binary->path, module->path) == 0);
}

static struct binary *find_among(const binary_list *list, const struct module *module)
{
    for (size_t i = 0; i < list->count; i++)
        if (is_build_of(list->items[i], module))
            return list->items[i];
    return NULL;
}

/* Two files may have one build id, and differ in the names of their static functions. */
static struct binary *find_opened(const struct binaries *binaries, const struct module *module)
{
    for (size_t i = 0; i < binaries->opened.count; i++) {
        struct binary *binary = binaries->opened.items[i];
        if (is_build_of(binary, module) && strcmp(binary->path, module->path) == 0)
            return binary;
    }
    return NULL;
}

struct binary *binaries_open_as(struct binaries *binaries, const char *way, const char *path)
{
    struct binary *binary = binary_open(way, &(struct error){""});
    if (!binary)
        return NULL;
    free(binary->path);
    binary->path = copy_string(path);
    struct binary *known =
        find_opened(binaries, &(struct module){path, .build_id = binary->build_id});
    if (known)
        binary_close(binary);
    else
        ARRAY_ADD(binaries->opened, binary);
    return known ? known : binary;
}

/* `way` may be NULL, and is freed. */
static struct binary *open_stand_in(struct binaries *binaries, char *way,
                                    const struct module *module)
{
    struct binary *binary = way ? binaries_open_as(binaries, way, module->path) : NULL;
    free(way);
    if (!binary || !is_build_of(binary, module))
        return NULL;
    binary->modified_ns = 0; /* that of the copy says nothing of the build */
    return binary;
}

static struct search_result open_at_path(struct binaries *binaries, const struct profile *profile,
                                         const struct module *module)
{
    struct search_result result = {.verdict = BINARY_MISSING};
    struct binary *binary = binary_open(module->path, &result.error);
    if (binary && module->build_id[0] && !is_build_of(binary, module)) {
        binary_close(binary);
        return (struct search_result){.verdict = BINARY_REBUILT,
                                      {"rebuilt since the profile was made, and so not used"}};
    }
    if (!binary)
        return result;
    ARRAY_ADD(binaries->opened, binary);
    if (!module->build_id[0] && profile->start_ns && binary->modified_ns > profile->end_ns)
        return (struct search_result){binary,
                                      .verdict = BINARY_NEWER,
                                      {"newer than the profile, which has no build id for it"}};
    return (struct search_result){.binary = binary};
}

bool binaries_is_named_for(const binary_list *named, size_t place, const struct profile *profile,
                           uint32_t number)
{
    const struct module *module = &profile->modules.items[number];
    return is_build_of(named->items[place], module) ||
           (place == 0 && number == profile->executable && !module->build_id[0] &&
            !find_among(named, module));
}

struct search_result binaries_find(struct binaries *binaries, const struct profile *profile,
                                   uint32_t number)
{
    const struct module *module = &profile->modules.items[number];
    struct binary *named = NULL;
    for (size_t i = 0; i < binaries->named.count && !named; i++)
        named = binaries_is_named_for(&binaries->named, i, profile, number)
                    ? binaries->named.items[i]
                    : NULL;
    /* A profile.proto's addresses are offsets in the binary, which a debug file does not have. */
    if (named && (!named->is_debug_only || strcmp(named->path, module->path) == 0))
        return (struct search_result){.binary = named};

    struct search_result result = {.binary = find_opened(binaries, module)};
    struct stat copy = {.st_size = -1};
    if (!result.binary && binaries->copies) {
        char *path = format_string("%s/" RUN_COPY "%llx-%s", binaries->copies,
                                   run_copy_hash(module->path), module->build_id);
        stat(path, &copy);
        result.binary = open_stand_in(binaries, path, module);
    }
    if (!result.binary)
        result = open_at_path(binaries, profile, module);
    if (copy.st_size == 0) {
        result.verdict = result.binary ? BINARY_NEWER : BINARY_MISSING;
        error_set(&result.error, "several builds of it ran, which cannot be told apart unless they "
                                 "are linked with -Wl,--build-id");
    }
    if (!result.binary) {
        result.binary = find_among(&binaries->opened, module);
        if (!result.binary)
            result.binary = open_stand_in(
                binaries, fetch_file(FETCH_BINARY, module->build_id, module->path), module);
        result.verdict = result.binary ? BINARY_RIGHT : result.verdict;
    }
    result.debug_path = named && module->build_id[0] ? named->path : NULL;
    return result;
}

void binaries_free(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->named.count; i++)
        binary_close(binaries->named.items[i]);
    for (size_t i = 0; i < binaries->opened.count; i++)
        binary_close(binaries->opened.items[i]);
    free(binaries->named.items);
    free(binaries->opened.items);
}
