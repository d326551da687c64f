#include "tool/report/report.h"
#include "tool/base/output.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/report/callers.h"
#include "tool/report/view.h"

static enum view_order choose_order(const char *typed, const struct view_kind *kind)
{
    static const char *const orders[] = {"self", "total", "calls", NULL};
    if (!typed)
        return ORDER_USUAL;
    enum view_order order = ORDER_SELF + command_choose("--sort", typed, orders);
    if (kind->shape == VIEW_TREE && order != ORDER_TOTAL)
        fatal("--sort %s: a tree is always sorted by total", typed);
    if (kind == &view_callers && order == ORDER_SELF)
        fatal("--sort %s: callers and callees have only a total and calls", typed);
    if (!(kind->has & HAS_CALLS) && order == ORDER_CALLS)
        fatal("--sort %s: calls are not kept by %s", typed, kind->title);
    return order;
}

static const struct sample_type *choose_type(const struct profile *profile, const char *sample,
                                             const struct view_kind *kind, enum view_order order)
{
    const struct sample_type *type =
        input_type(profile, kind->choose_type ? kind->choose_type(profile, sample) : sample);
    if (view_is_flat(kind) && !(kind->has & HAS_CALLS) && type->is_arcs)
        fatal("calls are not kept by %s; try --by process", kind->title);
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (order == ORDER_CALLS && (!calls || calls->total == 0))
        fatal("--sort calls: the profile has no calls; compile and link the program with -pg");
    return type;
}

static void explain_emptiness(const struct view *view, bool is_text)
{
    bool is_empty =
        view->rows.count == 0 && (view->kind->shape != VIEW_TREE || view->type->total == 0);
    if (is_empty && view->kind->has & HAS_SPANS)
        warn("the filters leave no span; a span has a thread and a time, but no stack or lock");
    else if (is_empty && view->kind->has & HAS_HOLDER)
        warn(view->type->total < view->whole_total ? "the filters leave no wait for a lock"
                                                   : "no thread was seen waiting for a lock");
    else if ((is_text || is_empty) && !(view->kind->has & HAS_SPANS))
        input_explain_empty(view->profile, view->type);
}

static int report(int count, char **arguments)
{
    static const char *const formats[] = {"text", "json", "csv", NULL};
    static void (*const writers[])(const struct view *, FILE *) = {report_text, report_json,
                                                                   report_csv};
    words views = {0};
    for (size_t i = 0; i == 0 || view_kinds[i - 1].name; i++)
        ARRAY_ADD(views, view_kinds[i].name);
    struct choice_list other_views = command_list_choices(views.items + 1);
    const char *format = "text";
    const char *sample = NULL;
    const char *by = "function";
    const char *callers = NULL;
    const char *sort_by = NULL;
    const char *top = NULL;
    const char *depth = NULL;
    bool wants_tree = false;
    bool is_bottom_up = false;
    struct filter filter = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"format", 0, "FORMAT", "text (the default), json or csv", .value = &format},
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"by", 0, "WHAT", other_views.text, .value = &by},
        {"tree", 0, NULL, "show the call tree", .flag = &wants_tree},
        {"bottom-up", 0, NULL, "show the tree from its leaves, with their callers",
         .flag = &is_bottom_up},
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
    const struct view_kind *kind = &view_kinds[command_choose("--by", by, views.items)];
    free(views.items);
    wants_tree |= is_bottom_up;
    if ((kind != VIEW_BY_FUNCTION) + wants_tree + (callers != NULL) > 1)
        command_misused(&report_command, "give only one of --by, %s and --callers",
                        is_bottom_up ? "--bottom-up" : "--tree");
    if (depth && !wants_tree)
        command_misused(&report_command, "--depth is for --tree");
    kind = is_bottom_up ? &view_bottom_up
           : wants_tree ? &view_tree
           : callers    ? &view_callers
                        : kind;
    enum view_order order = choose_order(sort_by, kind);
    size_t most_rows = command_count("--top", top);
    size_t most_levels = command_count("--depth", depth);

    struct profile *profile = input_load(&paths, &binaries);
    const struct sample_type *type = choose_type(profile, sample, kind, order);
    int64_t whole_total = type->total;
    filter.may_leave_nothing = kind->has & HAS_SPANS;
    if (kind->has & HAS_SPANS && !filter_chooses_spans(&filter))
        remarks_warn_of_lost_spans(profile);
    filter_apply(&filter, profile, type);
    struct view view = view_of(kind, profile, type);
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
    explain_emptiness(&view, writers[writer] == report_text);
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
