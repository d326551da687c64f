#include "tool/base/output.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/model/waits.h"
#include "tool/report/data.h"
#include "tool/report/text.h"

static int report(int count, char **arguments)
{
    static const char *const formats[] = {"text", "json", "csv", NULL};
    static void (*const writers[])(const struct view *, FILE *) = {report_text, report_json,
                                                                   report_csv};
    static const char *const groupings[] = {"function", "line",    "module", "thread",
                                            "process",  "syscall", NULL};
    const char *format = "text";
    const char *sample = NULL;
    const char *by = "function";
    const char *callers = NULL;
    bool wants_tree = false;
    struct filter filter = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"format", 0, "FORMAT", "text (the default), json or csv", .value = &format},
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"by", 0, "WHAT", "function, line, module, thread, process or syscall", .value = &by},
        {"tree", 0, NULL, "show the call tree", .flag = &wants_tree},
        {"callers", 0, "NAME", "show one function's callers and callees", .value = &callers},
        OPTION_THREAD(&filter),
        OPTION_IGNORE(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&report_command, options, count, arguments);
    size_t writer = command_choose("--format", format, formats);
    enum view_kind kind = (enum view_kind)command_choose("--by", by, groupings);
    if ((kind != BY_FUNCTION) + wants_tree + (callers != NULL) > 1)
        command_misused(&report_command, "give only one of --by, --tree and --callers");

    struct profile *profile = input_load(&paths, &binaries);
    if (kind == BY_SYSCALL && !profile_find_type(profile, TYPE_WAIT))
        fatal("--by syscall: the profile has no waits; record them with 'mcount run --wall'");
    const struct sample_type *type =
        input_type(profile, !sample && kind == BY_SYSCALL ? TYPE_WAIT : sample);
    if (kind == BY_SYSCALL && !waits_are_in(type))
        fatal("--by syscall: only waits have a system call; try --sample wait or --sample wall");
    if (kind == BY_THREAD && type->is_arcs)
        fatal("calls are not kept by thread; try --by process");
    filter_apply(&filter, profile, type);
    struct view view;
    struct error error;
    if (!callers)
        view = wants_tree ? view_tree(profile, type) : view_by(kind, profile, type);
    else if (!view_callers(&view, profile, type, callers, &error))
        fatal("--callers %s: %s", callers, error.cause);

    FILE *out = output_open(NULL);
    writers[writer](&view, out);
    output_close(out);
    if (writers[writer] == report_text || view.rows.count == 0)
        input_explain_empty(profile, type);
    free(view.rows.items);
    profile_free(profile);
    free(paths.items);
    free(binaries.items);
    return 0;
}

const struct command report_command = {
    .name = "report",
    .summary = "show where the time, the calls or the memory went",
    .usage = "[OPTIONS] [PROFILE...]",
    .description =
        "Shows the sum of the profiles, heaviest first. 'self' is spent in the function\n"
        "itself, 'total' in it and all that it calls, and 'per call' is the total over\n"
        "the exact number of calls. A terminal gets one screen, and a pipe every row.\n\n"
        "A PROFILE is a profile.proto or a gmon.out. With none it is mcount.pprof, or\n"
        "gmon.out if that is from a later run.\n",
    .example = "mcount report --callers main",
    .run = report,
};
