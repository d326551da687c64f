/* The views of `mcount report`. */
#include "tool/report/view.h"

#include "tool/base/text.h"
#include "tool/model/idle.h"
#include "tool/model/processes.h"
#include "tool/report/remarks.h"
#include "tool/report/spans.h"

#include <string.h>

static void by_function(struct view *view, uint32_t *row_of)
{
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        ARRAY_ADD(view->rows, view_function_row(view->profile, i));
    for (size_t i = 0; i < view->profile->frames.count; i++)
        row_of[i] = view->profile->frames.items[i].function;
}

static void by_line(struct view *view, uint32_t *row_of)
{
    for (size_t i = 0; i < view->profile->frames.count; i++) {
        const struct frame *frame = &view->profile->frames.items[i];
        struct row row = view_function_row(view->profile, frame->function);
        uint64_t key[] = {frame->function, (uintptr_t)(row.file = frame->file),
                          row.line = frame->line};
        row_of[i] = view_find_row(view, key, sizeof key, row);
    }
}

/* A name in brackets, such as [unknown], keeps a row of its own. */
static void by_module(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct function *function = profile_function_of(profile, i);
        const struct module *module = &profile->modules.items[function->module];
        struct row row = view_function_row(profile, profile->frames.items[i].function);
        const void *key = function;
        if (function->kind != FUNCTION_SPECIAL) {
            row = view_row(function->module == NO_MODULE ? "[none]" : module->name);
            row.file = module->path;
            key = module;
        }
        row_of[i] = view_find_row(view, &key, sizeof key, row);
    }
}

/* A thread that was renamed is one row. Threads that have no tid were summed by name. Nearly every
 * process has weight of no known thread. All that is one row, with the ids that its parts share. */
static void by_thread(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    struct thread_waits *waits = waits_are_in(view->type) ? waits_by_tags(profile) : NULL;
    uint32_t *row_of_tags = allocate(profile_tags_count(profile), sizeof *row_of_tags);
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct tags *tags = profile_tags(profile, i);
        struct row row = view_row(NAME_UNKNOWN);
        struct thread_key key = thread_key_of(tags);
        row.pid = tags->pid;
        row.rank = tags->rank;
        row.tid = tags->tid;
        bool is_known = tags->tid != ABSENT || tags->thread[0];
        row.waits = waits ? waits[i] : row.waits;
        row.is_idle = waits && idle_has(profile, tags);
        row_of_tags[i] = view_find_row(view, &key, is_known ? sizeof key : 0, row);
        struct row *found = &view->rows.items[row_of_tags[i]];
        found->name = tags->thread[0] ? tags->thread : found->name;
        if (tags->tid == tags->pid && tags->pid != ABSENT && !found->title)
            found->title = profile_title_of(profile, tags->pid);
        found->pid = found->pid == tags->pid ? tags->pid : ABSENT;
        found->rank = found->rank == tags->rank ? tags->rank : ABSENT;
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        row_of[i] = row_of_tags[profile->samples.items[i].tags];
    free(row_of_tags);
    free(waits);
}

static struct row program_row(const struct process *process)
{
    struct row row = view_row(process->path[0] ? text_file_name(process->path) : NAME_UNKNOWN);
    row.file = process->path;
    return row;
}

static void by_process(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    struct processes processes = processes_of(profile);
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint32_t number = profile->samples.items[i].tags;
        const struct tags *tags = profile_tags(profile, number);
        const struct process *process = &processes.list[processes.of_tags[number]];
        struct row row = program_row(process);
        int64_t key[] = {row.pid = tags->pid, row.rank = tags->rank};
        row.command = process->title[0] ? process->title : process->command;
        row.name = process->title[0] ? process->title : row.name;
        row_of[i] = view_find_row(view, key, sizeof key, row);
    }
    processes_free(&processes);
}

static void by_program(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    struct processes processes = processes_of(profile);
    struct keys runs = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct process *process = &processes.list[processes.of_sample[i]];
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        row_of[i] = view_find_row(view, &process->path, sizeof process->path, program_row(process));
        int64_t run[] = {row_of[i], tags->pid, tags->rank};
        size_t known = runs.list.count;
        view->rows.items[row_of[i]].processes += keys_add(&runs, run, sizeof run) == known;
    }
    keys_free(&runs);
    processes_free(&processes);
}

static void by_syscall(struct view *view, uint32_t *row_of)
{
    for (size_t i = 0; i < view->profile->samples.count; i++) {
        const char *name = waits_cause(view->profile, i);
        row_of[i] = view_find_row(view, name, strlen(name), view_row(name));
    }
}

static const char *type_for_syscalls(const struct profile *profile, const char *typed)
{
    if (!profile_find_type(profile, TYPE_WAIT))
        fatal("--by syscall: the profile has no waits; record them with 'mcount run --wall'");
    const struct sample_type *type = typed ? profile_match_type(profile, typed) : NULL;
    if (type && (!waits_are_in(type) || type->id == TYPE_BLOCKING))
        fatal("--by syscall: only waits have a system call; try --sample wait or --sample wall");
    return typed ? typed : type_descriptors[TYPE_WAIT].name;
}

static void by_lock(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct lock *lock =
            locks_find(profile, profile_tags(profile, profile->samples.items[i].tags));
        struct row row = view_row(lock ? lock->name : "");
        row.lock = lock;
        row_of[i] = lock ? view_find_row(view, &lock, sizeof(const struct lock *), row) : NO_ROW;
    }
}

static const char *type_for_locks(const struct profile *profile, const char *typed)
{
    if (!profile_find_type(profile, TYPE_BLOCKING))
        fatal("--by lock: " NO_LOCKS_TEXT);
    const struct sample_type *type = typed ? profile_match_type(profile, typed) : NULL;
    if (type && !waits_are_in(type))
        fatal("--by lock: only waits have a lock; try --sample wait or --sample blocking");
    return typed ? typed : type_descriptors[TYPE_WAIT].name;
}

const struct view_kind view_kinds[] = {
    {"function", "functions", "function", HAS_FUNCTION | HAS_CALLS, VIEW_OF_FRAMES, by_function,
     NULL},
    {"line", "lines", "line", HAS_FUNCTION | HAS_LINE | HAS_CALLS, VIEW_OF_FRAMES, by_line, NULL},
    {"module", "modules", "module", HAS_PATH | HAS_CALLS, VIEW_OF_FRAMES, by_module, NULL},
    {"thread", "threads", "thread", HAS_PROCESS | HAS_THREAD, VIEW_OF_SAMPLES, by_thread, NULL},
    {"process", "processes", "program", HAS_PATH | HAS_PROCESS | HAS_CALLS | HAS_COMMAND,
     VIEW_OF_SAMPLES, by_process, NULL},
    {"program", "programs", "program", HAS_PATH | HAS_PROCESS_COUNT | HAS_CALLS, VIEW_OF_SAMPLES,
     by_program, NULL},
    {"syscall", "syscalls", "system call", 0, VIEW_OF_SAMPLES, by_syscall, type_for_syscalls},
    {"lock", "locks", "lock", HAS_HOLDER, VIEW_OF_SAMPLES, by_lock, type_for_locks},
    {"span", "spans", "span", HAS_SPANS, VIEW_OF_SAMPLES, spans_group, spans_choose_type},
    {0},
};

const struct view_kind view_tree = {NULL, "tree", "function", HAS_FUNCTION, .shape = VIEW_TREE};
const struct view_kind view_bottom_up = {NULL, "tree", "function and its callers", HAS_FUNCTION,
                                         .shape = VIEW_TREE};
const struct view_kind view_callers = {NULL, "callers", "function", HAS_FUNCTION | HAS_CALLS,
                                       .shape = VIEW_CALLERS};
