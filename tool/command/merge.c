#include "tool/base/output.h"
#include "tool/command/input.h"
#include "tool/command/overwrite.h"
#include "tool/format/pprof_write.h"

static int merge(int count, char **arguments)
{
    const char *path = NULL;
    words binaries = {0};
    const struct command_option options[] = {
        {"output", 'o', "FILE", "where the sum goes; - is standard output", .value = &path},
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&merge_command, options, count, arguments);
    if (!path || paths.count == 0)
        command_misused(&merge_command, path ? "no profile is named" : "-o FILE is missing");
    output_require_binary(path);

    struct profile *profile = input_load(&paths, &binaries);
    overwrite_refuse_binaries(path, &binaries, profile);
    FILE *out = output_open(path);
    pprof_write(profile, out);
    output_close(out);
    profile_free(profile);
    free(paths.items);
    free(binaries.items);
    return 0;
}

const struct command merge_command = {
    .name = "merge",
    .summary = "add up the profiles of runs, processes or ranks",
    .usage = "-o FILE [--exe BINARY] PROFILE...",
    .description =
        "Adds up profiles into one gzipped profile.proto. It has names, files and lines\n"
        "filled in, so it can be read without the binaries. Threads, processes and\n"
        "ranks stay apart. FILE may be one of the profiles.\n",
    .example = "mcount merge -o job.pprof mcount.pprof mcount.pprof.rank*",
    .run = merge,
};
