#include "tool/load/loader.h"

#include "tool/format/gmon_read.h"
#include "tool/format/pprof_read.h"
#include "tool/load/file.h"
#include "tool/load/gmon.h"
#include "tool/model/build.h"
#include "tool/symbol/demangle.h"
#include "tool/symbol/fetch.h"

#define DEFAULT_PROGRAM "a.out"

struct loader {
    struct profile *profile;
    struct symbolizer *symbolizer;
    struct binaries binaries;
    struct producer producer; /* of the file that is being added */
    struct keys explained_maps;
    bool seeks_lines;
};

struct loader *loader_new(struct profile *profile)
{
    struct loader *loader = allocate(1, sizeof *loader);
    loader->profile = profile;
    loader->symbolizer = symbolizer_new(profile, &loader->binaries);
    loader->seeks_lines = fetch_is_wanted;
    return loader;
}

void loader_free(struct loader *loader)
{
    symbolizer_free(loader->symbolizer);
    binaries_free(&loader->binaries);
    keys_free(&loader->explained_maps);
    free(loader);
}

bool loader_use_binary(struct loader *loader, const char *path, struct error *error)
{
    struct binary *binary = binary_open(path, error);
    if (!binary)
        return false;
    ARRAY_ADD(loader->binaries.named, binary);
    return true;
}

struct binaries *loader_binaries(struct loader *loader)
{
    return &loader->binaries;
}

struct symbolizer *loader_symbolizer(struct loader *loader)
{
    return loader->symbolizer;
}

void loader_seek_lines(struct loader *loader)
{
    loader->seeks_lines = true;
}

static struct stack frames_at(void *context, uint32_t module, uint64_t address, bool is_quiet)
{
    const struct loader *loader = context;
    return symbolizer_frames(loader->symbolizer, module, address, is_quiet);
}

static char *name_variable(void *context, uint32_t module, uint64_t address, uint64_t distance)
{
    const struct loader *loader = context;
    return symbolizer_variable(loader->symbolizer, module, address, distance);
}

static void name_generated(void *context, struct generated_code *code)
{
    struct loader *loader = context;
    perf_map_read(&loader->producer, code, &loader->explained_maps);
}

bool loader_add_pprof(struct loader *loader, const void *data, size_t size,
                      struct producer producer, struct error *error)
{
    struct namer namer = {frames_at,     demangle, name_generated,
                          name_variable, loader,   loader->seeks_lines};
    loader->producer = producer;
    return pprof_read(loader->profile, data, size, &namer, error);
}

static bool add_content(struct loader *loader, const char *path, struct bytes content,
                        struct error *error)
{
    if (content.size == 0)
        return FAIL(error, "the file is empty");
    if (!gmon_has_magic(content.data, content.size))
        return loader_add_pprof(loader, content.data, content.size,
                                (struct producer){.user = file_owner(path)}, error);
    struct error cause;
    if (loader->binaries.named.count == 0 && !loader_use_binary(loader, DEFAULT_PROGRAM, &cause))
        return FAIL(error, "name its program with --exe (" DEFAULT_PROGRAM ": %s)", cause.cause);
    return load_gmon(loader->profile, loader->symbolizer, &loader->binaries.named, path, content,
                     error);
}

bool loader_add_file(struct loader *loader, const char *path, struct error *error)
{
    struct bytes content = {0};
    bool is_added = file_read(path, &content, error) && add_content(loader, path, content, error);
    free(content.data);
    profile_date_modules(loader->profile, file_written_ns(path));
    return is_added;
}

static bool can_read(struct loader *loader, const struct library_file *file)
{
    if (library_is_among(file->library, &loader->binaries.named))
        return true;
    struct error error;
    char *path = library_find(file->library, &loader->binaries.named);
    bool is_usable = path && loader_use_binary(loader, path, &error);
    free(path);
    return is_usable;
}

void loader_add_libraries(struct loader *loader, const char *path)
{
    if (loader->binaries.named.count == 0)
        return;
    library_files files = library_files_beside(path);
    bool *is_done = allocate(files.count, sizeof *is_done);
    /* Repeat while libraries are found, since the run path of one may lead to another. */
    for (size_t known = 0; known < loader->binaries.named.count;) {
        known = loader->binaries.named.count;
        for (size_t i = 0; i < files.count; i++)
            is_done[i] = is_done[i] || can_read(loader, &files.items[i]);
    }
    for (size_t i = 0; i < files.count; i++) {
        struct error error;
        if (!is_done[i])
            error_set(&error,
                      "its library was not found; name the program and the library with --exe");
        else if (loader_add_file(loader, files.items[i].path, &error))
            continue;
        profile_add_new_loss(loader->profile, LOSS_FILE, 1, files.items[i].path, error.cause);
        warn("%s is left out: %s", files.items[i].path, error.cause);
    }
    free(is_done);
    library_files_free(&files);
}
