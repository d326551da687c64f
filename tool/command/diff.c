#include "tool/base/output.h"
#include "tool/base/text.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/report/changes.h"

#include <inttypes.h>
#include <string.h>

enum { STATUS_OVER_LIMIT = 1 };

static double parse_limit(const char *text)
{
    char *rest;
    double limit = strtod(text, &rest);
    const char *digits = text + strspn(text, " \t");
    if (rest == text || rest != digits + strspn(digits, "0123456789.") ||
        !(text_is_word(rest, "") || text_is_word(rest, "%")))
        fatal("--fail-over %s: expected a percentage, such as 5%% or 0.5%%", text);
    return limit;
}

static struct profile *load_one(const char *path, const words *binaries)
{
    return input_load(&(words){&path, 1, 1}, binaries);
}

/* A gate that passes for want of data should not do so in silence. */
static const struct sample_type *checked_type(const struct profile *profile, const char *path,
                                              const char *name)
{
    const struct sample_type *type = profile_match_type(profile, name);
    if (!type)
        fatal("%s: it has no sample type '%s'", path, name);
    if (type->total == 0)
        warn("%s: it has no weight in '%s'%s", path, type->name,
             type->is_arcs ? "; compile and link the program with -pg to count them" : "");
    for (size_t i = 0; i < profile->losses.count; i++)
        warn("%s: not recorded: %" PRId64 " %s", path, profile->losses.items[i].count,
             profile->losses.items[i].what);
    return type;
}

static int diff(int count, char **arguments)
{
    const char *sample = NULL;
    const char *fail_over = NULL;
    struct filter filter = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        {"fail-over", 0, "N%", "status 1 if a function grew by over N% of OLD's total",
         .value = &fail_over},
        OPTIONS_FILTER(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words paths = command_parse(&diff_command, options, count, arguments);
    if (paths.count != 2)
        command_misused(&diff_command, "expected two profiles, OLD and NEW");
    double limit = fail_over ? parse_limit(fail_over) : -1;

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

    filter_apply_all(&filter, (struct profile *[]){old, new},
                     (const struct sample_type *[]){old_type, new_type}, 2);
    struct changes changes = changes_between(old, old_type, new, new_type);
    FILE *out = output_open(NULL);
    size_t over = changes_print(&changes, limit, out);
    output_close(out);
    changes_free(&changes);
    profile_free(new);
    profile_free(old);
    free(backwards.items);
    free(binaries.items);
    filter_free(&filter);
    free(paths.items);
    return over ? STATUS_OVER_LIMIT : 0;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "show what changed between two profiles, and fail a build on it",
    .usage = "[OPTIONS] OLD NEW",
    .description =
        "Shows the functions whose self weight changed, largest change first. Functions\n"
        "are matched by name, and one that is new has grown from 0. Calls are exact, so\n"
        "with --sample calls the same work always gives the same answer.\n",
    .example = "mcount diff --sample calls --fail-over 5% main.pprof branch.pprof",
    .run = diff,
};
