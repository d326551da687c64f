/* mcount export: a profile in the format of another viewer. */
#include "tool/export/export.h"
#include "tool/annotate/listing.h"
#include "tool/base/output.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/command/overwrite.h"
#include "tool/load/default.h"
#include "tool/model/build.h"

#include <unistd.h>

static const struct format {
    const char *name;
    void (*write)(const struct export_request *request, FILE *out);
    bool is_binary;
} formats[] = {
    {"folded", export_folded, false}, {"callgrind", export_callgrind, false},
    {"pprof", export_pprof, true},    {"svg", export_svg, false},
    {"html", export_html, false},     {"firefox", export_firefox, false},
    {"chrome", export_chrome, false}, {"speedscope", export_speedscope, false},
};

static const struct format *find_format(const char *name)
{
    if (!name)
        command_misused(&export_command, "--format is needed");
    const char *names[COUNT_OF(formats) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        names[i] = formats[i].name;
    return &formats[command_choose("--format", name, names)];
}

static int run(int count, char **arguments)
{
    const char *format_name = NULL;
    const char *type_name = NULL;
    const char *path = NULL;
    bool omits_source = false;
    bool is_bottom_up = false;
    struct filter filter = {0};
    words folders = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"format", 0, "FORMAT", "one of the above", .value = &format_name},
        {"sample", 0, "TYPE", "what to weigh: cpu, calls, wall, alloc_space...",
         .value = &type_name},
        {"output", 'o', "FILE", "write here, not to standard output", .value = &path},
        {"no-source", 0, NULL, "keep source and instructions out of an html report",
         .flag = &omits_source},
        OPTION_SOURCE(&folders),
        {"bottom-up", 0, NULL, "start svg or folded stacks from their leaves",
         .flag = &is_bottom_up},
        OPTIONS_FILTER(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&export_command, options, count, arguments);
    const struct format *format = find_format(format_name);
    if (is_bottom_up && format->write != export_svg && format->write != export_folded)
        command_misused(&export_command, "--bottom-up is for svg and folded");
    warnings_start_keeping();
    overwrite_refuse_profiles(
        path, paths.count ? &paths : &(words){(const char *[]){default_profile()}, 1, 1});

    struct listings listings = {profile_new(), .folders = input_source_folders(&folders),
                                .is_quiet = true};
    struct profile *profile = listings.profile;
    struct loader *loader = loader_new(profile);
    input_load_into(profile, loader, &paths, &binaries);
    listings.symbolizer = loader_symbolizer(loader);
    listings.type = input_type(profile, type_name);
    overwrite_refuse_binaries(path, &binaries, profile);
    int64_t whole_totals[PROFILE_MOST_TYPES];
    for (size_t i = 0; i < profile->types.count; i++)
        whole_totals[i] = profile->types.items[i].total;
    char *filters = filter_options(&filter);
    struct export_request request = {profile,
                                     listings.type,
                                     &listings,
                                     omits_source,
                                     filters,
                                     whole_totals,
                                     filter_cuts_stacks(&filter),
                                     is_bottom_up};
    filter_apply(&filter, profile, request.type);
    FILE *out = output_open(path);
    if (format->is_binary && isatty(fileno(out)))
        fatal("%s is binary and not for a terminal: give -o FILE", format->name);
    format->write(&request, out);
    output_close(out);
    input_explain_empty(profile, request.type);

    free(filters);
    listings_free(&listings);
    loader_free(loader);
    profile_free(profile);
    free(folders.items);
    free(paths.items);
    free(binaries.items);
    filter_free(&filter);
    return 0;
}

const struct command export_command = {
    .name = "export",
    .summary = "write an HTML report, a flame graph, or a file for another viewer",
    .usage = "--format FORMAT [OPTIONS] [PROFILE...]",
    .description = "Writes the sum of the profiles, by default mcount.pprof or gmon.out, as:\n"
                   "  html        a report in one file, for any browser, offline\n"
                   "  svg         a flame graph\n"
                   "  firefox     threads and markers over time, for profiler.firefox.com\n"
                   "  chrome      the same as trace events, for ui.perfetto.dev\n"
                   "  speedscope  a flame chart for each thread, for speedscope.app\n"
                   "  callgrind   lines and calls, for KCachegrind and callgrind_annotate\n"
                   "  folded      one 'outer;inner WEIGHT' on each line, for scripts\n"
                   "  pprof       profile.proto with the names filled in, for go tool pprof\n",
    .example = "mcount export --format html -o report.html",
    .run = run,
};
