#include "tool/run/collect.h"

#include "tool/base/output.h"
#include "tool/base/text.h"
#include "tool/format/pprof_write.h"
#include "tool/load/loader.h"
#include "tool/model/build.h"
#include "tool/run/folder.h"
#include "tool/run/job_time.h"
#include "tool/run/recap.h"
#include "tool/run/status_files.h"

#include <string.h>
#include <sys/wait.h>

struct collector {
    struct profile *profile;
    struct loader *loader;
    const char *name;
    bool is_explained;
    paths files; /* of all runs */
    bool is_whole;
    bool has_survivors;
};

static void load(struct collector *collector, const paths *files, size_t own_count)
{
    for (size_t i = 0; i < files->count; i++) {
        struct error error;
        progress("merging processes", collector->files.count,
                 collector->profile->adding_run ? 0 : files->count);
        if (i + 1 == own_count) /* name the last program, not `env` or a wrapper script */
            collector->profile->executable = NO_MODULE;
        char *path = folder_latest(files->items[i]);
        if (!loader_add_file(collector->loader, path, &error)) {
            warn("%s: %s", path, error.cause);
            profile_add_new_loss(collector->profile, LOSS_FILE, 1, path, error.cause);
            collector->is_whole = false;
        }
        ARRAY_ADD(collector->files, path);
        free(files->items[i]);
    }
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

static void explain_absence(const char *name, const struct run *run)
{
    int status = run->ending.status;
    if (WIFSIGNALED(status))
        warn("%s left no profile: it was ended by signal %d (%s) before its first checkpoint; "
             "with MCOUNT_INTERVAL=SECONDS one is written even while it is idle",
             name, WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        warn("%s left no profile: %s", name,
             status_files_explain_absence(run->folder, run->ending.pid));
}

static void add_run(struct collector *collector, const struct run *run)
{
    struct profile *profile = collector->profile;
    const struct ending *ending = &run->ending;
    size_t own_count;
    paths files = folder_list(run->folder, ending->pid, &own_count);
    if (own_count == 0 && !collector->is_explained)
        explain_absence(collector->name, run);
    collector->is_explained |= own_count == 0;
    if (own_count == 0)
        profile_add_new_loss(profile, LOSS_RUN, 1, text_file_name(collector->name),
                             WIFSIGNALED(ending->status)
                                 ? "it was killed"
                                 : status_files_explain_absence(run->folder, ending->pid));

    struct totals before = job_time_totals(profile);
    load(collector, &files, own_count);
    if (status_files_add_missing(run->folder, own_count == 0 ? ending->pid : 0, profile) ||
        ending->has_survivors)
        collector->has_survivors = true;
    job_time_add_rest(profile, &before, ending);
    if (files.count > 0 &&
        (!profile_comment(profile, COMMENT_PARTIAL) || profile_lost(profile, LOST_ENDING)))
        profile_add_recording(profile, ending->start_ns,
                              ending->end_ns > ending->start_ns ? ending->end_ns - ending->start_ns
                                                                : 0);
    free(files.items);
}

static void tell_what_is_kept(const struct collector *collector, const struct runs *runs)
{
    const char *folder = runs->kept.items[0].folder;
    int outer_length = (int)(strrchr(folder, '/') - folder);
    if (!collector->is_whole)
        warn("the processes' own profiles are kept: try 'mcount merge -o FILE %.*s%s/*'",
             runs->kept.count > 1 ? outer_length : (int)strlen(folder), folder,
             runs->kept.count > 1 ? "/*" : "");
    if (collector->has_survivors)
        warn("processes that outlive %s are left out or cut short; their whole profiles will be in "
             "%.*s",
             collector->name, runs->kept.count > 1 ? outer_length : (int)strlen(folder), folder);
}

bool collect(const struct runs *runs, const char *output, const char *name, bool is_explained)
{
    status_files_print_messages(runs->kept.items, runs->kept.count);

    /* From here on, a fatal error must not remove the processes' own files. */
    folder_keep(true);
    struct profile *profile = profile_new();
    struct collector collector = {profile, loader_new(profile), name, is_explained,
                                  .is_whole = true};
    loader_binaries(collector.loader)->copies = folder_outer();
    for (size_t i = 0; i < runs->kept.count; i++) {
        profile->runs = profile->adding_run = runs->is_repeated ? (int64_t)i + 1 : 0;
        add_run(&collector, &runs->kept.items[i]);
    }
    loader_free(collector.loader);
    if (profile->types.count == 0)
        warn("%s was not written", output);
    else if (save(profile, output))
        recap_print(profile, output, true);
    else
        collector.is_whole = false;
    profile_free(profile);

    tell_what_is_kept(&collector, runs);
    folder_keep(!collector.is_whole || collector.has_survivors);
    for (size_t i = 0; i < collector.files.count; i++) {
        if (collector.is_whole)
            folder_drop(collector.files.items[i]);
        free(collector.files.items[i]);
    }
    free(collector.files.items);
    return collector.is_whole;
}
