#include "tool/run/status_files.h"

#include "gmon/run_folder.h"
#include "tool/base/text.h"
#include "tool/model/build.h"
#include "tool/run/folder.h"
#include "tool/run/preload.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PROGRAMS_NAMED = 3 };

struct status {
    unsigned long long number; /* from its name */
    char *program;
    const char *text; /* points into the allocation of `program` */
};

typedef ARRAY(struct status) status_list;

static int by_text_and_program(const void *left, const void *right)
{
    const struct status *a = left;
    const struct status *b = right;
    return strcmp(a->text, b->text) ? strcmp(a->text, b->text) : strcmp(a->program, b->program);
}

static status_list read_statuses(const char *folder, const char *kind)
{
    status_list list = {0};
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char target[PATH_MAX] = "";
        if (!text_starts_with(entry->d_name, kind) ||
            readlinkat(dirfd(listing), entry->d_name, target, sizeof target - 1) < 0)
            continue;
        char *program = copy_string(target);
        char *end = strchrnul(program, '\n');
        const char *text = *end ? end + 1 : end;
        *end = '\0';
        ARRAY_ADD(list,
                  (struct status){strtoull(entry->d_name + strlen(kind), NULL, 10), program, text});
    }
    if (listing)
        closedir(listing);
    sort(list.items, list.count, sizeof *list.items, by_text_and_program);
    return list;
}

static void free_statuses(status_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].program);
    free(list->items);
}

/* Reads each message once. Those that differ only in their numbers have the same file name. */
static status_list read_messages(const struct run *runs, size_t count)
{
    status_list all = {0};
    struct keys names = {0};
    for (size_t run = 0; run < count; run++) {
        status_list list = read_statuses(runs[run].folder, RUN_STATUS_MESSAGE);
        for (size_t i = 0; i < list.count; i++) {
            if (keys_add(&names, &list.items[i].number, sizeof list.items[i].number) == all.count)
                ARRAY_ADD(all, list.items[i]);
            else
                free(list.items[i].program);
        }
        free(list.items);
    }
    keys_free(&names);
    sort(all.items, all.count, sizeof *all.items, by_text_and_program);
    return all;
}

void status_files_print_messages(const struct run *runs, size_t count)
{
    status_list list = read_messages(runs, count);
    for (size_t i = 0, alike = 0; i < list.count; i++) {
        const struct status *status = &list.items[i];
        fputs(alike == 0 ? "libmcount: " : alike < MOST_PROGRAMS_NAMED ? ", " : "", stderr);
        if (alike++ < MOST_PROGRAMS_NAMED)
            text_print(stderr, status->program);
        if (i + 1 < list.count && strcmp(status[1].text, status->text) == 0)
            continue;
        if (alike > MOST_PROGRAMS_NAMED)
            fprintf(stderr, " and %zu more", alike - MOST_PROGRAMS_NAMED);
        fputs(": ", stderr);
        text_print(stderr, status->text);
        fputc('\n', stderr);
        alike = 0;
    }
    free_statuses(&list);
}

#define NOT_LOADED "the runtime was not loaded into it"

/* The cause if the process has said that it could not write; or NULL. */
static const char *failure_of(const char *folder, unsigned long long pid)
{
    char *path = format_string("%s/" RUN_STATUS_FAILED "%llu", folder, pid);
    bool has_failed = lstat(path, &(struct stat){0}) == 0;
    free(path);
    return has_failed ? "it could not write its profile" : NULL;
}

/* `unseen_end` is the cause if the runtime had started, and nothing else is known. */
static const char *cause_of_absence(const struct status *status, const char *unseen_end)
{
    bool is_cleared = strcmp(status->text, RUN_PENDING_CLEARED) == 0;
    if (is_cleared || strcmp(status->text, RUN_PENDING_START) == 0) {
        const char *obstacle = preload_obstacle(status->program, !is_cleared);
        return obstacle     ? obstacle
               : is_cleared ? "it was started with a cleared environment"
                            : NOT_LOADED;
    }
    if (geteuid() == 0 && !folder_is_open_to_all())
        unseen_end = "it ended unseen, or changed to a user who cannot enter TMPDIR";
    return preload_is_go(status->program) ? "it is written in Go, and so ends by a bare system call"
                                          : unseen_end;
}

const char *status_files_explain_absence(const char *folder, pid_t pid)
{
    status_list list = read_statuses(folder, RUN_STATUS_PENDING);
    const char *cause = NOT_LOADED;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].number == (unsigned)pid)
            cause = cause_of_absence(&list.items[i],
                                     "it ended by a bare system call, as one written in Go does");
    free_statuses(&list);
    const char *failure = failure_of(folder, (unsigned)pid);
    return failure ? failure : cause;
}

static void add_missing(struct profile *profile, const struct status *status, const char *cause)
{
    bool has_part = strcmp(status->text, RUN_PENDING_REST) == 0;
    char *text =
        format_string("%s%s", cause, has_part ? "; what it had written by then is included" : "");
    profile_add_new_loss(profile, has_part ? LOSS_ENDING : LOSS_RUN, 1,
                         text_file_name(status->program), text);
    free(text);
}

/* A process counts once, and not at all if it is among the `known` pids. */
static bool add_missing_of_kind(const char *folder, const char *kind, struct keys *known,
                                struct profile *profile)
{
    bool some_still_run = false;
    status_list list = read_statuses(folder, kind);
    const char *cause = NULL; /* cached for equal files, as finding it reads the program */
    for (size_t i = 0; i < list.count; i++) {
        cause =
            i > 0 && by_text_and_program(&list.items[i - 1], &list.items[i]) == 0 ? cause : NULL;
        int64_t pid = list.items[i].number <= INT_MAX ? (int64_t)list.items[i].number : 0;
        size_t count = known->list.count;
        if (pid == 0 || keys_add(known, &pid, sizeof pid) < count)
            continue;
        bool still_runs = kill((pid_t)pid, 0) == 0 || errno == EPERM;
        some_still_run |= still_runs;
        if (folder_had_checkpoint((pid_t)pid))
            continue; /* a checkpoint has its own loss */
        if (still_runs) {
            add_missing(profile, &list.items[i], "it was still running when the command ended");
            continue;
        }
        cause = cause ? cause
                      : cause_of_absence(&list.items[i],
                                         "it was killed, or ended by a bare system call");
        const char *failure = failure_of(folder, list.items[i].number);
        add_missing(profile, &list.items[i], failure ? failure : cause);
    }
    free_statuses(&list);
    return some_still_run;
}

bool status_files_add_missing(const char *folder, pid_t ignored, struct profile *profile)
{
    struct keys known = {0};
    keys_add(&known, &(int64_t){ignored}, sizeof(int64_t));
    bool some_still_run = add_missing_of_kind(folder, RUN_STATUS_PENDING, &known, profile);
    for (size_t i = 0; i < profile->processes.count; i++)
        keys_add(&known, &profile->processes.items[i].pid, sizeof(int64_t));
    some_still_run |= add_missing_of_kind(folder, RUN_STATUS_SPAWNED, &known, profile);
    keys_free(&known);
    return some_still_run;
}
