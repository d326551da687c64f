#include "tool/run/collect.h"

#include "tool/base/output.h"
#include "tool/format/pprof_write.h"
#include "tool/load/loader.h"
#include "tool/model/build.h"
#include "tool/run/charge.h"
#include "tool/run/folder.h"
#include "tool/run/notes.h"
#include "tool/run/recap.h"

#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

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

static void explain_absence(const char *name, const struct ending *ending)
{
    if (!WIFSIGNALED(ending->status))
        warn("%s left no profile: the runtime was not loaded or could not write, or the program "
             "ended by a bare system call, as one written in Go does",
             name);
    else
        warn("%s left no profile: it was ended by signal %d (%s) before its first checkpoint; "
             "with MCOUNT_INTERVAL=SECONDS one is written even while it is idle",
             name, WTERMSIG(ending->status), strsignal(WTERMSIG(ending->status)));
}

bool collect(const char *folder, const char *output, const char *name, const struct ending *ending,
             bool is_explained)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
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
    int64_t elapsed_ns = end.tv_sec * INT64_C(1000000000) + end.tv_nsec - profile->start_ns;
    if (profile_has_loss(profile, LOSS_OF_ENDING) && profile->start_ns > 0 && elapsed_ns > 0)
        profile_add_recording(profile, profile->start_ns, elapsed_ns);
    if (profile->types.count == 0)
        warn("%s was not written", output);
    else if (save(profile, output))
        recap_print(profile, output, true);
    else
        is_whole = false;
    profile_free(profile);

    if (!is_whole)
        warn("the processes' own profiles are kept: try 'mcount merge -o FILE %s/*'", folder);
    if (has_survivors)
        warn("processes that outlive %s are left out or cut short; their whole profiles will be in "
             "%s",
             name, folder);
    folder_keep(!is_whole || has_survivors);
    for (size_t i = 0; i < files.count; i++) {
        if (is_whole)
            unlink(files.items[i]);
        free(files.items[i]);
    }
    free(files.items);
    return is_whole;
}
