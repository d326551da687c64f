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
#include <unistd.h>

enum { MOST_PROGRAMS_NAMED = 3 };

struct note {
    unsigned long long number; /* from its name */
    char *program;
    const char *text; /* within the same memory */
};

typedef ARRAY(struct note) note_list;

static int by_text_and_program(const void *left, const void *right)
{
    const struct note *a = left;
    const struct note *b = right;
    return strcmp(a->text, b->text) ? strcmp(a->text, b->text) : strcmp(a->program, b->program);
}

static void read_notes(note_list *list, const char *folder, const char *kind)
{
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
        ARRAY_ADD(*list,
                  (struct note){strtoull(entry->d_name + strlen(kind), NULL, 10), program, text});
    }
    if (listing)
        closedir(listing);
    sort(list->items, list->count, sizeof *list->items, by_text_and_program);
}

static void free_notes(note_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].program);
    free(list->items);
}

/* Messages that differ only in their numbers have one name, in the folder of any run. */
static note_list read_messages(const struct run *runs, size_t count)
{
    note_list all = {0};
    struct keys names = {0};
    for (size_t run = 0; run < count; run++) {
        note_list list = {0};
        read_notes(&list, runs[run].folder, RUN_STATUS_SAYS);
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
    note_list list = read_messages(runs, count);
    for (size_t i = 0, alike = 0; i < list.count; i++) {
        const struct note *note = &list.items[i];
        fputs(alike == 0 ? "libmcount: " : alike < MOST_PROGRAMS_NAMED ? ", " : "", stderr);
        if (alike++ < MOST_PROGRAMS_NAMED)
            text_print(stderr, note->program);
        if (i + 1 < list.count && strcmp(note[1].text, note->text) == 0)
            continue;
        if (alike > MOST_PROGRAMS_NAMED)
            fprintf(stderr, " and %zu more", alike - MOST_PROGRAMS_NAMED);
        fputs(": ", stderr);
        text_print(stderr, note->text);
        fputc('\n', stderr);
        alike = 0;
    }
    free_notes(&list);
}

#define NOT_LOADED "the runtime was not loaded into it"

static bool could_not_write(const char *folder, const char *program)
{
    note_list list = {0};
    read_notes(&list, folder, RUN_STATUS_SAYS);
    bool has_said_so = false;
    for (size_t i = 0; i < list.count; i++)
        has_said_so |= strcmp(list.items[i].program, program) == 0 &&
                       text_starts_with(list.items[i].text, "cannot write ") &&
                       strstr(list.items[i].text, folder);
    free_notes(&list);
    return has_said_so;
}

/* `unseen_end` is the cause if the runtime had started, and nothing else is known. */
static const char *cause_of_absence(const char *folder, const struct note *note,
                                    const char *unseen_end)
{
    bool is_cleared = strcmp(note->text, RUN_OWES_CLEARED) == 0;
    if (is_cleared || strcmp(note->text, RUN_OWES_START) == 0) {
        const char *obstacle = preload_obstacle(note->program);
        return obstacle     ? obstacle
               : is_cleared ? "it was started with a cleared environment"
                            : NOT_LOADED;
    }
    if (geteuid() == 0 && !folder_is_open_to_all())
        unseen_end = "it ended unseen, or changed to a user who cannot enter TMPDIR";
    return could_not_write(folder, note->program) ? "it could not write its profile"
           : preload_is_go(note->program) ? "it is written in Go, and so ends by a bare system call"
                                          : unseen_end;
}

const char *status_files_explain_absence(const char *folder, pid_t pid)
{
    note_list list = {0};
    read_notes(&list, folder, RUN_STATUS_OWES);
    const char *cause = NOT_LOADED;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].number == (unsigned)pid)
            cause = cause_of_absence(folder, &list.items[i],
                                     "it ended by a bare system call, as one written in Go does");
    free_notes(&list);
    return cause;
}

static void add_missing(struct profile *profile, const struct note *note, const char *cause)
{
    const char *name = text_file_name(note->program);
    char *what =
        strcmp(note->text, RUN_OWES_REST) == 0
            ? format_string(LOSS_OF_ENDING "%s (%s; what it had written by then is included)", name,
                            cause)
            : format_string(LOSS_OF_RUN "%s (%s)", name, cause);
    profile_add_loss(profile, what, 1);
    free(what);
}

/* Judges each process by its first note, unless it is among the `known` pids. */
static bool judge(const char *folder, const char *kind, struct keys *known, struct profile *profile)
{
    bool some_still_run = false;
    note_list list = {0};
    read_notes(&list, folder, kind);
    const char *cause = NULL; /* finding it reads the program, so notes that are alike share it */
    for (size_t i = 0; i < list.count; i++) {
        cause =
            i > 0 && by_text_and_program(&list.items[i - 1], &list.items[i]) == 0 ? cause : NULL;
        int64_t pid = list.items[i].number <= INT_MAX ? (int64_t)list.items[i].number : 0;
        size_t count = known->list.count;
        if (pid == 0 || keys_add(known, &pid, sizeof pid) < count ||
            folder_has_older_profile((pid_t)pid))
            continue;
        if (kill((pid_t)pid, 0) == 0 || errno == EPERM) {
            some_still_run = true;
        } else if (!folder_had_checkpoint((pid_t)pid)) { /* which says itself if it is cut short */
            cause = cause ? cause
                          : cause_of_absence(folder, &list.items[i],
                                             "it was killed, or ended by a bare system call");
            add_missing(profile, &list.items[i], cause);
        }
    }
    free_notes(&list);
    return some_still_run;
}

bool status_files_add_missing(const char *folder, pid_t excused, struct profile *profile)
{
    struct keys known = {0};
    keys_add(&known, &(int64_t){excused}, sizeof(int64_t));
    bool some_still_run = judge(folder, RUN_STATUS_OWES, &known, profile);
    for (size_t i = 0; i < profile->processes.count; i++)
        keys_add(&known, &profile->processes.items[i].pid, sizeof(int64_t));
    some_still_run |= judge(folder, RUN_STATUS_SPAWNED, &known, profile);
    keys_free(&known);
    return some_still_run;
}
