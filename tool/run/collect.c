#include "tool/run/collect.h"

#include "tool/base/amount.h"
#include "tool/base/output.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/format/pprof_write.h"
#include "tool/load/allocator.h"
#include "tool/load/default.h"
#include "tool/load/loader.h"
#include "tool/model/build.h"
#include "tool/report/headline.h"
#include "tool/report/peak.h"
#include "tool/report/view.h"
#include "tool/run/charge.h"
#include "tool/run/folder.h"
#include "tool/run/notes.h"
#include "tool/run/waiting.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TOP_FUNCTIONS = 3, NAME_WIDTH = 60 };

/* With more than this, the profiler's time went to something else, such as labels or markers. */
enum { MOST_NS_PER_CALL = 50 };

static bool load(struct profile *profile, const paths *files, size_t own_count)
{
    bool is_whole = true;
    struct loader *loader = loader_new(profile);
    for (size_t i = 0; i < files->count; i++) {
        struct error error;
        progress("merging processes", i, files->count);
        if (i + 1 == own_count) /* after `env` or a wrapper script, the last program is the one */
            profile->executable = NO_MODULE;
        if (!loader_add_file(loader, files->items[i], &error)) {
            warn("%s: %s", files->items[i], error.cause);
            is_whole = false;
        }
    }
    loader_free(loader);
    return is_whole;
}

static bool save(const struct profile *profile, const char *output)
{
    struct error error;
    FILE *stream = output_try_open(output, &error);
    if (stream) {
        pprof_write(profile, stream);
        if (output_try_close(stream, &error))
            return true;
    }
    warn("%s: %s", output, error.cause);
    return false;
}

/* So that the advice can be pasted into a shell. */
static char *shell_word(const char *path)
{
    char *word = allocate(strlen(path) + 2, 2);
    char *end = stpcpy(word, path[0] == '-' ? "./" : "");
    for (const char *c = path; *c; c++) {
        if (strchr(" !\"#$&'()*;<>?[\\]`{|}~", *c))
            *end++ = '\\';
        *end++ = *c;
    }
    return word;
}

/* Only where it can help, and where the user has not already chosen for or against it. */
static void suggest_patching(const struct profile *profile, const struct sample_type *type,
                             const struct view *view)
{
#ifdef __x86_64__
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    const char *setting = getenv("MCOUNT_PATCH");
    if (!calls || type->is_arcs || (setting && setting[0]))
        return;
    for (size_t i = 0; i < view->rows.count; i++) {
        int64_t ns = view->rows.items[i].cost.self;
        if (strcmp(view->rows.items[i].name, NAME_PROFILER) == 0 && ns > type->total / 10 &&
            calls->total > ns / MOST_NS_PER_CALL)
            warn("%s of the time went to counting calls; 'mcount run --patch' cuts that for "
                 "direct calls",
                 amount_format_share(ns, type->total).text);
    }
#endif
    (void)profile, (void)type, (void)view;
}

static void summarise_peak(const struct profile *profile, const char *operand)
{
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    if (!peak)
        return;
    char *headline = headline_peak(profile, peak);
    warn("%s; see 'mcount report --sample peak_space%s%s'", headline, operand[0] ? " " : "",
         operand);
    free(headline);
    notes doubts = {0};
    notes_add_peak(&doubts, profile, peak);
    for (size_t i = 0; i < doubts.count; i++)
        warn("%s", doubts.items[i]);
    notes_free(&doubts);
}

static void summarise(const struct profile *profile, const char *output)
{
    const struct sample_type *type = &profile->types.items[profile->default_type];
    const struct sample_type *memory = profile_find_type(profile, TYPE_ALLOC_SPACE);
    char *headline = headline_of(profile, type);
    char *allocated = memory ? headline_total(memory) : NULL;
    warn("%s%s%s, %s elapsed", headline, allocated ? ", " : "", allocated ? allocated : "",
         amount_format((double)profile->duration_ns, UNIT_NANOSECONDS).text);
    free(allocated);
    free(headline);

    struct view view = view_by(BY_FUNCTION, profile, type);
    for (size_t i = 0; i < view.rows.count && i < TOP_FUNCTIONS && view.rows.items[i].cost.self;
         i++) {
        char *name = shorten_name(view.rows.items[i].name, NAME_WIDTH);
        warn("%7s  %s", amount_format_share(view.rows.items[i].cost.self, type->total).text, name);
        free(name);
    }
    suggest_patching(profile, type, &view);
    free(view.rows.items);
    waiting_summarise(profile);

    char *cause = memory ? allocator_explain(profile) : NULL;
    if (cause)
        warn("%s", cause);
    free(cause);
    notes losses = {0};
    notes_add_losses(&losses, profile, type);
    notes_add_sampling(&losses, profile, type);
    for (size_t i = 0; i < losses.count; i++)
        warn("%s", losses.items[i]);
    notes_free(&losses);
    char *operand = shell_word(strcmp(output, DEFAULT_PROFILE) == 0 ? "" : output);
    summarise_peak(profile, operand);
    warn("wrote %s; see 'mcount report%s%s%s'", output,
         profile_find_type(profile, TYPE_WALL) ? " --sample wall --tree" : "",
         operand[0] ? " " : "", operand);
    free(operand);
}

static void explain_absence(const char *name, const struct ending *ending)
{
    if (!WIFSIGNALED(ending->status))
        warn("%s left no profile: the runtime was not loaded or could not write, or the program "
             "ended by a bare system call, as one written in Go does",
             name);
    else
        warn("%s left no profile: it was ended by signal %d (%s); with MCOUNT_INTERVAL=SECONDS one "
             "is written while it runs",
             name, WTERMSIG(ending->status), strsignal(WTERMSIG(ending->status)));
}

bool collect(const char *folder, const char *output, const char *name, const struct ending *ending,
             bool is_explained)
{
    notes_print_messages(folder);
    size_t own_count;
    paths files = folder_list(ending->pid, &own_count);
    if (own_count == 0 && !is_explained)
        explain_absence(name, ending);

    /* From here a failure that ends us must leave the processes' own files. */
    folder_keep(true);
    struct profile *profile = profile_new();
    bool is_whole = load(profile, &files, own_count);
    bool has_survivors = notes_add_missing(folder, own_count == 0 ? ending->pid : 0, profile) ||
                         ending->has_survivors;
    charge_rest(profile, ending);
    if (profile->types.count == 0)
        warn("%s was not written", output);
    else if (save(profile, output))
        summarise(profile, output);
    else
        is_whole = false;
    profile_free(profile);

    if (!is_whole)
        warn("the processes' own profiles are kept: try 'mcount merge -o FILE %s/*'", folder);
    if (has_survivors)
        warn("processes that outlive %s are left out; their profiles will be in %s", name, folder);
    folder_keep(!is_whole || has_survivors);
    for (size_t i = 0; i < files.count; i++) {
        if (is_whole)
            unlink(files.items[i]);
        free(files.items[i]);
    }
    free(files.items);
    return is_whole;
}
