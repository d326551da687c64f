/* Any bytes are read as a profile.proto or refused with a cause. What is read can be summed, and
 * written to a file that is read with the same totals. */
#include "tests/fuzz/fuzz.h"
#include "tool/format/pprof_read.h"
#include "tool/format/pprof_write.h"
#include "tool/model/build.h"
#include "tool/model/summary.h"
#include "tool/model/tree.h"

static void write_and_read(const struct profile *profile)
{
    char *file;
    size_t size;
    FILE *stream = open_memstream(&file, &size);
    pprof_write(profile, stream);
    fclose(stream);
    struct profile *copy = profile_new();
    struct error error;
    require(pprof_read(copy, file, size, NULL, &error));
    require(copy->types.count == profile->types.count);
    for (size_t i = 0; i < profile->types.count; i++)
        require(copy->types.items[i].total == profile->types.items[i].total);
    profile_free(copy);
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profile *profile = profile_new();
    struct error error = {""};
    bool is_read = pprof_read(profile, data, size, NULL, &error);
    require(is_read == !error.cause[0]);
    if (is_read) {
        const struct sample_type *type = &profile->types.items[profile->default_type];
        struct summary summary = summary_of(profile, type);
        summary_free(&summary);
        free(tree_of(profile, type).nodes.items);
        write_and_read(profile);
    }
    profile_free(profile);
    return 0;
}
