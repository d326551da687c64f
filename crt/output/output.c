#include "crt/output/output.h"

#include "crt/output/file.h"
#include "crt/output/stale.h"
#include "crt/output/stamp.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/text.h"
#include "libmcount/record/snapshot.h"

#include <errno.h>
#include <fcntl.h>

/* Static, and guarded by the snapshot lock: the caller may be on a very small stack. */
static struct names names;
static char path[PATH_MAX];
static char other_path[PATH_MAX];
static struct gmon_writer writer;

/* Why the usual files could not be written last time. The same cause is not told twice running. */
static int told_error;

struct request {
    unsigned options;
    struct module *module; /* the one being written */
    int error;
};

void output_start(const char *pattern, bool trusts_environment)
{
    names_start(pattern, trusts_environment);
    stamp_start();
    stale_start();
}

void output_restart(void)
{
    file_restart();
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

void output_check(void)
{
    static flag done;
    if (EXCHANGE(done, true))
        return;
    snapshot_lock();
    int error = names_resolve(&names, NULL);
    if (error)
        fail(&(struct request){0}, names.base, error, NULL);
    else if (file_kind(names.base) == FILE_ORDINARY &&
             ((error = names_of_file(path, &names, modules_executable(), 0)) ||
              (error = file_check(path))))
        fail(&(struct request){0}, path, error, NULL);
    told_error = error;
    snapshot_unlock();
}

static int produce(gmon_sink *sink, void *sink_context, void *context)
{
    const struct request *request = context;
    gmon_begin(&writer, sink, sink_context, stamp_own());
    snapshot_write(request->module, &writer, !(request->options & OUTPUT_THEN_FORGET));
    return gmon_end(&writer);
}

/* Moves the file at `path` to the first execN name that no earlier program of this process has. */
static int move_aside(const struct module *module)
{
    for (unsigned number = 1;; number++) {
        int error = names_of_file(other_path, &names, module, number);
        if (error)
            return error;
        if (stamp_author(other_path) != AUTHOR_PREDECESSOR)
            return (int)SYS(renameat2, AT_FDCWD, path, AT_FDCWD, other_path, 0);
    }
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

/* Writes the file at `path`. */
static int write_module(struct request *request)
{
    struct module *module = request->module;
    enum author author = stamp_author(path);
    int error = author == AUTHOR_PREDECESSOR ? move_aside(module) : 0;
    if (!error)
        error = file_write(path, &(struct file_contents){produce, request});
    if (error)
        return error;

    if (author == AUTHOR_CONTEMPORARY && !module->written)
        message("%s replaces the profile of another process that ran meanwhile; MCOUNT_OUT=%%e.%%p "
                "keeps both",
                path);
    if (module->ordinal > 1 && !module->written && !names.suffix[0])
        tell_namesakes_apart(module);
    module->written = true;
    return 0;
}

/* A forked child that has done nothing leaves no file. */
static bool needs_file(const struct request *request, const struct module *module)
{
    bool is_asked_for = (request->options & OUTPUT_REQUESTED) && module == modules_executable();
    return module->profiled &&
           (!names_is_child() || is_asked_for || module->written || !snapshot_is_empty(module));
}

static int write_modules(void *argument)
{
    struct request *request = argument;
    enum file_kind kind = file_kind(names.base);
    if (kind == FILE_ORDINARY && names.suffix[0])
        stale_warn(&names);
    for (struct module *module = modules_executable(); module; module = module->next) {
        if (!needs_file(request, module))
            continue;
        request->module = module;
        int error = names_of_file(path, &names, module, 0);
        if (!error && kind == FILE_STREAM && !text_equal(path, names.base)) {
            fail(request, path, -ESPIPE, "A FIFO or device takes the executable's profile only");
            continue;
        }
        if (!error && kind != FILE_NULL_DEVICE)
            error = write_module(request);
        if (error)
            fail(request, path, error, NULL);
        else if (request->options & OUTPUT_THEN_FORGET)
            snapshot_forget(module);
    }
    return 0;
}

static bool is_reserved(const char *name)
{
    static const char ending[] = ".pprof";
    size_t length = text_length(name);
    return length >= sizeof ending - 1 && text_equal(name + length - (sizeof ending - 1), ending);
}

int output_write(const char *requested_path, unsigned options)
{
    struct request request = {.options = options};
    const struct module *module = modules_executable();
    while (module && !needs_file(&request, module))
        module = module->next;
    if (!module)
        return 0;

    int error = names_resolve(&names, requested_path);
    if (error)
        fail(&request, names.base, error, NULL);
    else if (requested_path && is_reserved(requested_path))
        fail(&request, names.base, -ENOTSUP, "Names that end in .pprof are kept for profile.proto");
    else
        file_with_descriptors(write_modules, &request, options & OUTPUT_UNAWARES);
    if (!requested_path)
        told_error = request.error;
    return request.error;
}
