#include "crt/output/output.h"

#include "crt/output/checkpoint_file.h"
#include "crt/output/command_line.h"
#include "crt/output/file.h"
#include "crt/output/run_files.h"
#include "crt/output/stale.h"
#include "crt/output/stamp.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/text.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/profile/gmon_file.h"

#include <errno.h>
#include <fcntl.h>

/* Where one of the two formats goes. */
static struct destination {
    const char *setting, *pattern;
    /* Why its usual files failed last time. The same error is not reported twice in a row. */
    int told_error;
} gmon = {.setting = "MCOUNT_OUT"}, pprof = {.setting = "MCOUNT_PPROF"};

/* These are guarded by the snapshot lock. */
static struct names names;
static char path[PATH_MAX], other_path[PATH_MAX];
static bool pprof_was_written; /* by this process */
static bool has_reached_run;   /* see output_has_reached_run; a checkpoint counts too */

struct request {
    const char *path; /* or NULL for the usual files */
    enum purpose purpose;
    unsigned options;
    const struct snapshot *snapshot;
    int error;

    /* The part that is being written. */
    struct destination *destination;
    struct module *module; /* NULL for the whole-process profile */
    enum file_kind kind;
    int part_error;
};

void output_start(const struct settings *settings, bool trusts_environment)
{
    gmon.pattern = settings->out;
    pprof.pattern = settings->pprof;
    names_start(trusts_environment);
    run_files_start(settings->pprof);
    stamp_start();
    stale_start();
    if (settings_want_stacks(settings)) {
        command_line_start();
        pprof_file_prepare(run_status_program());
    }
}

void output_after_fork(void)
{
    file_after_fork();
    names_after_fork();
    pprof_was_written = false;
    has_reached_run = false;
    run_files_after_fork();
    for (struct module *module = modules_executable(); module; module = module->next)
        module->was_written = false;
}

static void fail(struct request *request, const char *file, int error, const char *cause)
{
    if (error != request->part_error &&
        ((request->options & OUTPUT_REQUESTED) || error != request->destination->told_error))
        message("cannot write %s: %s", file, cause ? cause : message_for_error(-error));
    if (run_status_is_in_folder(file))
        run_status_failed();
    request->part_error = request->part_error ? request->part_error : error;
    request->error = request->error ? request->error : error;
}

/* Resolves the names of a destination's files, and runs `work` on them. */
static void do_part(struct request *request, struct destination *destination,
                    void (*work)(struct request *))
{
    request->destination = destination;
    request->part_error = 0;
    int error = names_resolve(&names, request->path, destination->pattern);
    request->kind = error ? FILE_ORDINARY : file_kind(names.base);
    if (error)
        fail(request, names.base, error, NULL);
    else
        work(request);
    if (!request->path)
        destination->told_error = request->part_error;
}

static void check(struct request *request)
{
    if (request->kind != FILE_ORDINARY)
        return;
    int error = names_of_file(path, &names, modules_executable(), 0);
    if (error || (error = file_check(path)))
        fail(request, path, error, NULL);
}

void output_check(void)
{
    static flag done;
    if (EXCHANGE(done, true))
        return;
    struct request request = {0};
    snapshot_lock();
    if (pprof.pattern[0])
        do_part(&request, &pprof, check);
    do_part(&request, &gmon, check);
    snapshot_unlock();
}

/* Moves the file at `path` to the first execN name that no earlier program of this process has. */
static int move_aside(const struct module *module)
{
    for (unsigned number = 1;; number++) {
        int error = names_of_file(other_path, &names, module, number);
        if (error)
            return error;
        if (stamp_author(other_path, false) != AUTHOR_PREDECESSOR)
            return (int)SYS(renameat2, AT_FDCWD, path, AT_FDCWD, other_path, 0);
    }
}

/* Moves the file at `path` to the first free name with a number added. */
static int keep_former(void)
{
    struct sys_file unused;
    struct text text;
    unsigned number = 0;
    do {
        text = text_in(other_path, sizeof other_path);
        text_add(&text, "%s.%u", path, ++number);
    } while (!text.cut && sys_describe(other_path, AT_SYMLINK_NOFOLLOW, &unused) == 0);
    return text.cut ? -ENAMETOOLONG : (int)SYS(renameat2, AT_FDCWD, path, AT_FDCWD, other_path, 0);
}

struct pprof_author output_author(const void *stamp)
{
    return (struct pprof_author){
        stamp,          recorder_pid(), names_job().exists, names_job().rank,
        command_line(), command_title()};
}

static int produce(gmon_sink *sink, void *sink_context, void *context)
{
    const struct request *request = context;
    if (request->module)
        return gmon_file_write(request->snapshot, request->module, stamp_own(), sink, sink_context);
    struct pprof_author author = output_author(stamp_own());
    return pprof_file_write(request->snapshot, &author, sink, sink_context);
}

static int produce_checkpoint(gmon_sink *sink, void *sink_context, void *context)
{
    const struct request *request = context;
    struct pprof_author author = output_author(NULL);
    return pprof_file_write(request->snapshot, &author, sink, sink_context);
}

static bool write_checkpoint(struct request *request)
{
    bool is_written = checkpoint_file_write(&(struct file_contents){produce_checkpoint, request});
    pprof_was_written |= is_written;
    return is_written;
}

/* A process that can no longer reach the folder of `mcount run` still has its checkpoint file. */
static int put_in_place(struct request *request)
{
    int error = file_write(path, &(struct file_contents){produce, request}, names.is_for_run);
    if (request->module || request->path || !names.is_for_run)
        return error;
    if (!error)
        checkpoint_file_clear();
    has_reached_run = !error || (request->purpose != PURPOSE_ROTATE && write_checkpoint(request));
    return has_reached_run ? 0 : error;
}

/* Writes the request's module, and leaves the file's name in `path`. */
static bool write_file(struct request *request)
{
    bool was_written = request->module ? request->module->was_written : pprof_was_written;
    const struct module *module = request->module ? request->module : modules_executable();
    int error = names_of_file(path, &names, module, 0);
    if (!error && request->kind == FILE_STREAM && !text_equal(path, names.base)) {
        fail(request, path, -ESPIPE, "A FIFO or device takes the executable's profile only");
        return false;
    }
    if (!error && request->kind == FILE_NULL_DEVICE)
        return true;
    if (request->kind == FILE_ORDINARY && names.suffix[0] && !names.is_for_run)
        stale_warn(&names);
    /* A long build reuses each pid many times, so an earlier process's file is kept. */
    enum author author =
        error ? AUTHOR_NONE : stamp_author(path, names.has_pid && !request->module);
    if (author == AUTHOR_PREDECESSOR)
        error = move_aside(module);
    else if (author == AUTHOR_FORMER)
        error = keep_former();
    if (error || (error = put_in_place(request)))
        fail(request, path, error, NULL);
    else if (author == AUTHOR_CONTEMPORARY && !was_written)
        message("%s replaces the profile of another process that ran meanwhile; %s=%%e.%%p keeps "
                "both",
                path, request->destination->setting);
    return !error;
}

/* Gives a library its number among those of its name, and returns the first of them. */
static const struct module *number_namesake(struct module *module)
{
    const struct module *first = module;
    unsigned count = 0;
    for (const struct module *other = modules_executable(); other; other = other->next) {
        if (other->ordinal > 0 && text_equal(other->name, module->name)) {
            first = other->ordinal == 1 ? other : first;
            count++;
        }
    }
    module->ordinal = module->ordinal ? module->ordinal : count + 1;
    return first;
}

/* A forked child that has done nothing leaves no file. */
static bool needs_file(const struct request *request, const struct module *module)
{
    bool is_asked_for = (request->options & OUTPUT_REQUESTED) && module == modules_executable();
    if (!module->is_profiled || ((request->options & OUTPUT_IF_CHANGED) && module->is_saved))
        return false;
    return !names_is_child() || is_asked_for || module->was_written || !gmon_file_is_empty(module);
}

/* A rotation that fails keeps its data for the next file, so the files that it did write must go,
 * or a sum of them all would count their calls twice. The usual files are simply replaced. */
static void take_back(const struct request *request)
{
    for (const struct module *module = modules_executable(); module != request->module;
         module = module->next)
        if (needs_file(request, module) && names_of_file(path, &names, module, 0) == 0)
            SYS(unlinkat, AT_FDCWD, path, 0);
}

static void write_modules(struct request *request)
{
    bool is_all_or_none =
        request->purpose == PURPOSE_ROTATE && request->path && request->kind == FILE_ORDINARY;
    for (struct module *module = modules_executable(); module; module = module->next) {
        const struct module *first =
            module->is_profiled && !module->was_written ? number_namesake(module) : module;
        request->module = module;
        if (!needs_file(request, module) || !write_file(request)) {
            if (!request->error || !is_all_or_none)
                continue;
            take_back(request);
            return;
        }
        if (first != module && request->kind == FILE_ORDINARY && !names.suffix[0]) {
            names_of_file(other_path, &names, first, 0);
            message("%s is for %s; %s is for %s", text_file_name(path), module->given_path,
                    text_file_name(other_path), first->given_path);
        }
        module->was_written = true;
        module->is_saved = !request->path;
    }
}

static bool needs_gmon(const struct request *request)
{
    const struct module *module = modules_executable();
    while (module && !needs_file(request, module))
        module = module->next;
    return module && !(request->path && text_ends_with(request->path, ".pprof"));
}

static void write_pprof(struct request *request)
{
    static struct names gmon_names;
    request->module = NULL;
    if (!request->path && request->kind == FILE_ORDINARY && needs_gmon(request) &&
        names_resolve(&gmon_names, NULL, gmon.pattern) == 0 && names_clash(&names, &gmon_names)) {
        names_add_ending(&names, ".pprof");
        if (!pprof_was_written && !names.suffix[0])
            message("MCOUNT_PPROF names the file that gprof's profile goes to, so the stacks are "
                    "in %s",
                    names.base);
    }
    if (write_file(request))
        pprof_was_written = true;
}

bool output_has_reached_run(void)
{
    return has_reached_run;
}

bool output_has_pprof(void)
{
    return pprof_was_written;
}

static bool needs_pprof(const struct request *request)
{
    if (request->path)
        return text_ends_with(request->path, ".pprof");
    bool is_empty = request->snapshot->window.sources_with_data == 0 &&
                    request->snapshot->losses.amounts[LOSS_NS_UNSEEN_CHILD] == 0;
    return pprof.pattern[0] && (!names_is_child() || (request->options & OUTPUT_REQUESTED) ||
                                pprof_was_written || !is_empty);
}

static void write_files(void *request)
{
    if (needs_pprof(request))
        do_part(request, &pprof, write_pprof);
    if (needs_gmon(request))
        do_part(request, &gmon, write_modules);
}

static void transact(void *argument)
{
    struct request *request = argument;
    request->snapshot = snapshot_take(request->purpose);
    if (request->purpose == PURPOSE_CHECKPOINT) {
        if (needs_pprof(request))
            write_checkpoint(request);
        return;
    }
    has_reached_run = false;
    if (needs_pprof(request) || needs_gmon(request))
        file_with_descriptors(write_files, request, request->options & OUTPUT_CONCURRENT);
    int error = request->purpose == PURPOSE_ROTATE && !request->error && has_reached_run
                    ? run_files_keep_part()
                    : 0;
    if (error)
        fail(request, pprof.pattern, error, NULL);
    if (request->purpose == PURPOSE_ROTATE && !request->error)
        snapshot_commit(request->snapshot, needs_pprof(request) || !pprof.pattern[0]);
}

int output_write(const char *requested_path, enum purpose purpose, unsigned options)
{
    struct request request = {.path = requested_path, .purpose = purpose, .options = options};
    own_stack_call(transact, &request);
    return request.error;
}
