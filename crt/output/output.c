#include "crt/output/output.h"

#include "crt/output/file.h"
#include "crt/output/stale.h"
#include "crt/output/stamp.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/text.h"
#include "libmcount/record/recorder.h"
#include "libmcount/record/snapshot.h"
#include "libmcount/record/whole_file.h"

#include <errno.h>
#include <fcntl.h>

static const struct settings *settings;

/* Static, and guarded by the snapshot lock: the caller may be on a very small stack. */
static struct names names;
static char path[PATH_MAX];
static char other_path[PATH_MAX];
static struct gmon_writer writer;
static bool whole_was_written; /* by this process */

/* Why the usual files could not be written last time. The same cause is not told twice running. */
static int told_error;

struct request {
    const char *path; /* or NULL for the usual files */
    unsigned options;
    const struct whole *whole;
    struct module *module; /* the one being written, or NULL for the whole-process profile */
    int error;
};

void output_start(const struct settings *new_settings, bool trusts_environment)
{
    settings = new_settings;
    names_start(trusts_environment);
    stamp_start();
    stale_start();
    if (settings->pprof[0])
        whole_file_prepare();
}

void output_restart(void)
{
    file_restart();
    names_restart();
    whole_was_written = false;
}

static void fail(struct request *request, const char *file, int error, const char *cause)
{
    bool is_news =
        error != request->error && ((request->options & OUTPUT_REQUESTED) || error != told_error);
    if (is_news)
        message("cannot write %s: %s", file, cause ? cause : message_for_error(-error));
    if (!request->error)
        request->error = error;
}

static bool resolve_names(struct request *request, const char *pattern)
{
    int error = names_resolve(&names, request->path, pattern);
    if (error)
        fail(request, names.base, error, NULL);
    return !error;
}

static void check(struct request *request, const char *pattern)
{
    if (!resolve_names(request, pattern) || file_kind(names.base) != FILE_ORDINARY)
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
    if (settings->pprof[0])
        check(&request, settings->pprof);
    check(&request, settings->out);
    told_error = request.error;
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

/* What is at the resolved name. Before suffixed files, it warns of an earlier run's. */
static enum file_kind inspect_destination(void)
{
    enum file_kind kind = file_kind(names.base);
    if (kind == FILE_ORDINARY && names.suffix[0] && !names.is_for_run)
        stale_warn(&names);
    return kind;
}

/* Writes the file that is named for `module`, and leaves its name in `path`. `setting` is the one
 * to point the user to, or NULL if this process has written the file before. */
static bool write_file(struct request *request, const struct module *module, enum file_kind kind,
                       const struct file_contents *contents, const char *setting)
{
    int error = names_of_file(path, &names, module, 0);
    if (!error && kind == FILE_STREAM && !text_equal(path, names.base)) {
        fail(request, path, -ESPIPE, "A FIFO or device takes the executable's profile only");
        return false;
    }
    if (!error && kind == FILE_NULL_DEVICE)
        return true;
    /* A long build uses each pid many times, and mcount run needs the files of them all. */
    enum author author =
        error ? AUTHOR_NONE : stamp_author(path, names.has_pid && !request->module);
    if (author == AUTHOR_PREDECESSOR)
        error = move_aside(module);
    else if (author == AUTHOR_FORMER)
        error = keep_former();
    if (error || (error = file_write(path, contents, names.is_for_run)))
        fail(request, path, error, NULL);
    else if (author == AUTHOR_CONTEMPORARY && setting)
        message("%s replaces the profile of another process that ran meanwhile; %s=%%e.%%p keeps "
                "both",
                path, setting);
    return !error;
}

static int produce_module(gmon_sink *sink, void *sink_context, void *context)
{
    const struct request *request = context;
    gmon_begin(&writer, sink, sink_context, stamp_own());
    snapshot_write(request->module, &writer, !(request->options & OUTPUT_THEN_FORGET));
    return gmon_end(&writer);
}

static void tell_namesakes_apart(const struct module *module)
{
    const struct module *first = modules_executable()->next;
    while (!text_equal(first->name, module->name))
        first = first->next;
    names_of_file(other_path, &names, first, 0);
    message("%s is for %s; %s is for %s", text_file_name(path), module->path,
            text_file_name(other_path), first->path);
}

/* A forked child that has done nothing leaves no file. */
static bool needs_file(const struct request *request, const struct module *module)
{
    bool is_asked_for = (request->options & OUTPUT_REQUESTED) && module == modules_executable();
    return module->profiled &&
           (!names_is_child() || is_asked_for || module->written || !snapshot_is_empty(module));
}

static bool some_module_needs_file(const struct request *request)
{
    const struct module *module = modules_executable();
    while (module && !needs_file(request, module))
        module = module->next;
    return module;
}

static void write_modules(struct request *request)
{
    if (!some_module_needs_file(request) || !resolve_names(request, settings->out))
        return;
    enum file_kind kind = inspect_destination();
    for (struct module *module = modules_executable(); module; module = module->next) {
        request->module = module;
        if (!needs_file(request, module) ||
            !write_file(request, module, kind, &(struct file_contents){produce_module, request},
                        module->written ? NULL : "MCOUNT_OUT"))
            continue;
        if (kind == FILE_ORDINARY && module->ordinal > 1 && !module->written && !names.suffix[0])
            tell_namesakes_apart(module);
        module->written = true;
        if (request->options & OUTPUT_THEN_FORGET)
            snapshot_forget(module);
    }
}

static int produce_whole(gmon_sink *sink, void *sink_context, void *context)
{
    const struct request *request = context;
    struct whole_file file = {
        .whole = request->whole,
        .spare_bytes = stamp_own(),
        .pid = recorder_pid(),
        .has_rank = names_job().exists,
        .rank = names_job().rank,
        .with_uncollected = !(request->options & OUTPUT_THEN_FORGET),
    };
    return whole_file_prepare() ? whole_file_write(&file, sink, sink_context) : -ENOMEM;
}

static void write_whole(struct request *request)
{
    bool is_idle_child = names_is_child() && !(request->options & OUTPUT_REQUESTED) &&
                         !whole_was_written && whole_is_empty();
    if (is_idle_child || !resolve_names(request, settings->pprof))
        return;
    enum file_kind kind = inspect_destination();
    whole_was_written |= write_file(request, modules_executable(), kind,
                                    &(struct file_contents){produce_whole, request},
                                    whole_was_written ? NULL : "MCOUNT_PPROF");
}

static bool wants_whole(const struct request *request)
{
    return request->path ? text_ends_with(request->path, ".pprof") : settings->pprof[0] != '\0';
}

/* The whole-process profile comes first: it reads the tallies, which a rotation then empties. */
static int write_all(void *argument)
{
    struct request *request = argument;
    bool forgets = request->options & OUTPUT_THEN_FORGET;
    if (wants_whole(request) || forgets)
        request->whole = whole_collect();
    if (wants_whole(request))
        write_whole(request);
    if (forgets && request->error)
        return 0;

    if (!request->path || !wants_whole(request))
        write_modules(request);
    else if (forgets)
        snapshot_forget_all();
    if (forgets && (wants_whole(request) || !request->error))
        whole_forget(wants_whole(request));
    return 0;
}

static void write_with_descriptors(void *argument)
{
    const struct request *request = argument;
    file_with_descriptors(write_all, argument, request->options & OUTPUT_UNAWARES);
}

int output_write(const char *requested_path, unsigned options)
{
    struct request request = {.path = requested_path, .options = options};
    if (!wants_whole(&request) && !some_module_needs_file(&request))
        return 0;
    own_stack_call(write_with_descriptors, &request);
    if (!requested_path)
        told_error = request.error;
    return request.error;
}
