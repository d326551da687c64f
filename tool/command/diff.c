#include "tool/base/output.h"
#include "tool/base/text.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/export/export.h"
#include "tool/report/diff_changes.h"
#include "tool/report/diff_print.h"
#include "tool/report/missing_data.h"

#include <inttypes.h>
#include <string.h>

enum { STATUS_OVER_LIMIT = 1 };

static double parse_limit(const char *option, const char *text)
{
    if (!text)
        return -1;
    char *rest;
    double limit = strtod(text, &rest);
    const char *digits = text + strspn(text, " \t");
    if (rest == text || rest != digits + strspn(digits, "0123456789.") ||
        !(text_is_word(rest, "") || text_is_word(rest, "%")))
        fatal("%s %s: expected a percentage, such as 5%% or 0.5%%", option, text);
    return limit;
}

static struct profile *load_one(const char *path, const words *binaries)
{
    return input_load(&(words){&path, 1, 1}, binaries);
}

static const struct sample_type *checked_type(const struct profile *profile, const char *path,
                                              const char *name)
{
    const struct sample_type *type = profile_match_type(profile, name);
    if (!type)
        fatal("%s: it has no sample type '%s'", path, name);
    return type;
}

static bool is_allowed(const char *text, const words *allowed)
{
    for (size_t i = 0; i < allowed->count; i++)
        if (allowed->items[i][0] && strstr(text, allowed->items[i]))
            return true;
    return false;
}

/* Missing data must not let a gate pass, so it is fatal there. With no gate it is a warning. What
 * OLD lacks can only make a gate stricter. */
static void check_data(const struct diff *diff, const struct unfiltered *before,
                       const words *allowed)
{
    const struct profile *old = diff->profiles[OLD];
    for (size_t i = 0; i < old->losses.count; i++)
        warn("%s: not recorded: %" PRId64 " %s", diff->paths[OLD], old->losses.items[i].count,
             old->losses.items[i].what);
    if (before->totals[OLD] == 0)
        warn("%s: it has no weight in '%s'%s", diff->paths[OLD], diff->types[OLD]->name,
             diff->types[OLD]->is_arcs ? MISSING_CALLS_CURE : "");

    bool is_gate = diff->limits.function >= 0 || diff->limits.total >= 0;
    bool fails = false;
    remarks list = {0};
    missing_data_add(&list, diff, before);
    for (size_t i = 0; i < list.count; i++) {
        const struct remark *remark = &list.items[i];
        bool is_fatal =
            is_gate && (remark->flags & REMARK_WARNS) && !is_allowed(remark->text, allowed);
        warn("%s: %s%s", diff->paths[NEW], remark->text,
             is_fatal ? "; or see --allow-missing" : "");
        fails |= is_fatal;
    }
    remarks_free(&list);
    if (fails)
        status_fail();
}

static int run_diff(int count, char **arguments)
{
    static const char *const formats[] = {"text", "json", "markdown", "svg", "html", NULL};
    static void (*const writers[])(const struct diff *, size_t, FILE *) = {
        diff_text, diff_json, diff_markdown, diff_svg, diff_html};
    const char *format = formats[0];
    const char *top = NULL;
    const char *sample = NULL;
    const char *fail_over_total = NULL;
    const char *fail_over = NULL;
    struct filter filter = {0};
    words binaries = {0};
    words allowed = {0};
    const struct command_option options[] = {
        {"format", 0, "FORMAT", "text (the default), json, markdown, svg or html",
         .value = &format},
        {"top", 0, "N", "show the N largest changes, with none folded away", .value = &top},
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"fail-over", 0, "N%", "status 1 if a function grew by over N% of OLD's total",
         .value = &fail_over},
        {"fail-over-total", 0, "N%", "status 1 if the total grew by over N%",
         .value = &fail_over_total},
        {"allow-missing", 0, "TEXT", "accept missing data whose message has this text",
         .values = &allowed},
        OPTIONS_FILTER(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&diff_command, options, count, arguments);
    if (paths.count != 2)
        command_misused(&diff_command, "expected two profiles, OLD and NEW");
    size_t writer = command_choose("--format", format, formats);
    size_t most_rows = top ? command_count("--top", top) : 0;
    struct limits limits = {parse_limit("--fail-over", fail_over),
                            parse_limit("--fail-over-total", fail_over_total)};

    filter.is_strict = fail_over || fail_over_total;
    warnings_start_keeping();
    struct profile *old = load_one(paths.items[0], &binaries);
    /* Two builds may fit a gmon.out equally well: then the first is OLD's, and the last NEW's. */
    words backwards = {0};
    for (size_t i = binaries.count; i-- > 0;)
        ARRAY_ADD(backwards, binaries.items[i]);
    struct profile *new = load_one(paths.items[1], &backwards);
    const char *name = sample ? sample : input_type(old, NULL)->name;
    const struct sample_type *old_type = checked_type(old, paths.items[0], name);
    const struct sample_type *new_type = checked_type(new, paths.items[1], name);
    if (strcmp(old_type->unit, new_type->unit) != 0)
        fatal("%s: its '%s' is in %s, and cannot be compared with one in %s", paths.items[1], name,
              new_type->unit, old_type->unit);

    char *filters = filter_options(&filter);
    struct diff diff = {.profiles = {old, new},
                        .types = {old_type, new_type},
                        .limits = limits,
                        .paths = paths.items,
                        .filters = filters};
    diff_start(&diff);
    struct unfiltered before =
        missing_data_before_filters(&diff, filter.patterns[FILTER_PROCESS].count > 0);
    filter_apply_all(&filter, diff.profiles, diff.types, SIDES);
    check_data(&diff, &before, &allowed);
    free(before.uncounted);
    diff_find_changes(&diff);
    bool fails = diff.over_count > 0 || diff.all.is_over;
    FILE *out = output_open(NULL);
    writers[writer](&diff, most_rows, out);
    output_close(out);
    diff_free(&diff);
    free(filters);
    profile_free(new);
    profile_free(old);
    free(backwards.items);
    free(allowed.items);
    free(binaries.items);
    filter_free(&filter);
    free(paths.items);
    return fails ? STATUS_OVER_LIMIT : 0;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "show what changed between two profiles, and fail a build on it",
    .usage = "[OPTIONS] OLD NEW",
    .description =
        "Shows the functions whose weight changed, largest change first, and the caller\n"
        "that accounts for each change. Functions are matched by name, and one that is\n"
        "new has grown from 0. A change in time that chance could explain is folded away,\n"
        "and fails no gate. Calls are exact, so with --sample calls the same work always\n"
        "gives the same answer. svg is a differential flame graph, and html a report of\n"
        "both profiles to explore in a browser. Profiles of 'mcount run --repeat' are\n"
        "compared per run. With a limit, data that NEW lacks gives status 2.\n",
    .example = "mcount diff --sample calls --fail-over 5% main.pprof branch.pprof",
    .run = run_diff,
};
