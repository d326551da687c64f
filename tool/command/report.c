#include "tool/base/output.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/model/waits.h"
#include "tool/report/callers.h"
#include "tool/report/data.h"
#include "tool/report/text.h"

static enum view_order choose_order(const char *typed, enum view_kind kind)
{
    static const char *const orders[] = {"self", "total", "calls", NULL};
    if (!typed)
        return ORDER_USUAL;
    enum view_order order = ORDER_SELF + command_choose("--sort", typed, orders);
    if (kind == VIEW_TREE && order != ORDER_TOTAL)
        fatal("--sort %s: a tree is always sorted by total", typed);
    if (kind == VIEW_CALLERS && order == ORDER_SELF)
        fatal("--sort %s: callers and callees have only a total and calls", typed);
    if ((kind == BY_THREAD || kind == BY_SYSCALL) && order == ORDER_CALLS)
        fatal("--sort %s: calls are not kept by thread or system call", typed);
    return order;
}

static const struct sample_type *choose_type(const struct profile *profile, const char *sample,
                                             enum view_kind kind, enum view_order order)
{
    if (kind == BY_SYSCALL && !profile_find_type(profile, TYPE_WAIT))
        fatal("--by syscall: the profile has no waits; record them with 'mcount run --wall'");
    const struct sample_type *type = input_type(
        profile, !sample && kind == BY_SYSCALL ? type_descriptors[TYPE_WAIT].name : sample);
    if (kind == BY_SYSCALL && !waits_are_in(type))
        fatal("--by syscall: only waits have a system call; try --sample wait or --sample wall");
    if (kind == BY_THREAD && type->is_arcs)
        fatal("calls are not kept by thread; try --by process");
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (order == ORDER_CALLS && (!calls || calls->total == 0))
        fatal("--sort calls: the profile has no calls; compile and link the program with -pg");
    return type;
}

static int report(int count, char **arguments)
{
    static const char *const formats[] = {"text", "json", "csv", NULL};
    static void (*const writers[])(const struct view *, FILE *) = {report_text, report_json,
                                                                   report_csv};
    static const char *const groupings[] = {"function", "line",    "module",  "thread",
                                            "process",  "program", "syscall", NULL};
    const char *format = "text";
    const char *sample = NULL;
    const char *by = "function";
    const char *callers = NULL;
    const char *sort_by = NULL;
    const char *top = NULL;
    const char *depth = NULL;
    bool wants_tree = false;
    struct filter filter = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"format", 0, "FORMAT", "text (the default), json or csv", .value = &format},
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"by", 0, "WHAT", "line, module, thread, process, program or syscall", .value = &by},
        {"tree", 0, NULL, "show the call tree", .flag = &wants_tree},
        {"callers", 0, "NAME", "show one function's callers and callees", .value = &callers},
        {"sort", 0, "COLUMN", "self (the default), total or calls", .value = &sort_by},
        {"top", 0, "N", "show only the N heaviest rows", .value = &top},
        {"depth", 0, "N", "show only N levels of the tree", .value = &depth},
        OPTIONS_FILTER(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&report_command, options, count, arguments);
    size_t writer = command_choose("--format", format, formats);
    enum view_kind kind = (enum view_kind)command_choose("--by", by, groupings);
    if ((kind != BY_FUNCTION) + wants_tree + (callers != NULL) > 1)
        command_misused(&report_command, "give only one of --by, --tree and --callers");
    if (depth && !wants_tree)
        command_misused(&report_command, "--depth is for --tree");
    kind = wants_tree ? VIEW_TREE : callers ? VIEW_CALLERS : kind;
    enum view_order order = choose_order(sort_by, kind);
    size_t most_rows = command_count("--top", top);
    size_t most_levels = command_count("--depth", depth);

    struct profile *profile = input_load(&paths, &binaries);
    const struct sample_type *type = choose_type(profile, sample, kind, order);
    int64_t whole_total = type->total;
    filter_apply(&filter, profile, type);
    struct view view = (kind < VIEW_TREE ? view_by : view_new)(kind, profile, type);
    view.order = order;
    view.top = most_rows;
    view.depth = most_levels;
    view.whole_total = whole_total;
    view.has_cut_stacks = filter_cuts_stacks(&filter);
    view_arrange(&view, 0);
    struct error error;
    if (callers && !callers_add(&view, callers, &error))
        fatal("--callers %s: %s", callers, error.cause);

    FILE *out = output_open(NULL);
    writers[writer](&view, out);
    output_close(out);
    if (writers[writer] == report_text ||
        (view.rows.count == 0 && (kind != VIEW_TREE || type->total == 0)))
        input_explain_empty(profile, type);
    free(view.rows.items);
    profile_free(profile);
    free(paths.items);
    free(binaries.items);
    filter_free(&filter);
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
        "gmon.out and its libraries' files if those are from a later run.\n",
    .example = "mcount report --callers main",
    .run = report,
};
