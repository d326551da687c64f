#include "tool/load/loader.h"

#include "tool/format/gmon_read.h"
#include "tool/format/pprof_read.h"
#include "tool/load/file.h"
#include "tool/load/gmon.h"
#include "tool/model/build.h"
#include "tool/symbol/demangle.h"

#define DEFAULT_PROGRAM "a.out"

struct loader {
    struct profile *profile;
    struct symbolizer *symbolizer;
    binaries binaries; /* the symbolizer owns them */
};

struct loader *loader_new(struct profile *profile)
{
    struct loader *loader = allocate(1, sizeof *loader);
    loader->profile = profile;
    loader->symbolizer = symbolizer_new(profile);
    return loader;
}

void loader_free(struct loader *loader)
{
    symbolizer_free(loader->symbolizer);
    free(loader->binaries.items);
    free(loader);
}

bool loader_use_binary(struct loader *loader, const char *path, struct error *error)
{
    struct binary *binary = binary_open(path, error);
    if (!binary)
        return false;
    symbolizer_offer(loader->symbolizer, binary);
    ARRAY_ADD(loader->binaries, binary);
    return true;
}

static struct stack frames_at(void *symbolizer, uint32_t module, uint64_t address, bool is_quiet)
{
    return symbolizer_frames(symbolizer, module, address, is_quiet);
}

bool loader_add_pprof(struct loader *loader, const void *data, size_t size, struct error *error)
{
    struct namer namer = {frames_at, demangle, loader->symbolizer};
    return pprof_read(loader->profile, data, size, &namer, error);
}

static bool add_content(struct loader *loader, const char *path, struct bytes content,
                        struct error *error)
{
    if (content.size == 0)
        return FAIL(error, "the file is empty");
    if (!gmon_has_magic(content.data, content.size))
        return loader_add_pprof(loader, content.data, content.size, error);
    struct error cause;
    if (loader->binaries.count == 0 && !loader_use_binary(loader, DEFAULT_PROGRAM, &cause))
        return FAIL(error, "name its program with --exe (" DEFAULT_PROGRAM ": %s)", cause.cause);
    return load_gmon(loader->profile, loader->symbolizer, &loader->binaries, path, content, error);
}

bool loader_add_file(struct loader *loader, const char *path, struct error *error)
{
    struct bytes content = {0};
    bool is_added = file_read(path, &content, error) && add_content(loader, path, content, error);
    free(content.data);
    profile_date_modules(loader->profile, file_written_ns(path));
    return is_added;
}
