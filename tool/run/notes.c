#include "tool/run/notes.h"

#include "gmon/run_folder.h"
#include "tool/base/text.h"
#include "tool/model/build.h"
#include "tool/run/folder.h"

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

void notes_print_messages(const char *folder)
{
    note_list list = {0};
    read_notes(&list, folder, RUN_NOTE_SAYS);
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

static void add_missing(struct profile *profile, const struct note *note)
{
    const char *name = text_file_name(note->program);
    char *what =
        strcmp(note->text, RUN_OWES_REST) == 0
            ? format_string(LOSS_OF_ENDING "%s (killed, or written in Go; what it had "
                                           "written by then is included)",
                            name)
            : format_string("run(s) of %s (killed, static, set-uid, written in Go, started "
                            "with a cleared environment, or unable to write in TMPDIR)",
                            name);
    profile_add_loss(profile, what, 1);
    free(what);
}

/* Judges each process by its first note, unless it is among the `known` pids. */
static bool judge(const char *folder, const char *kind, struct keys *known, struct profile *profile)
{
    bool some_still_run = false;
    note_list list = {0};
    read_notes(&list, folder, kind);
    for (size_t i = 0; i < list.count; i++) {
        int64_t pid = list.items[i].number <= INT_MAX ? (int64_t)list.items[i].number : 0;
        size_t count = known->list.count;
        if (pid == 0 || keys_add(known, &pid, sizeof pid) < count ||
            folder_has_older_profile((pid_t)pid))
            continue;
        if (kill((pid_t)pid, 0) == 0 || errno == EPERM)
            some_still_run = true;
        else if (strcmp(list.items[i].text, RUN_OWES_TOLD) != 0)
            add_missing(profile, &list.items[i]);
    }
    free_notes(&list);
    return some_still_run;
}

bool notes_add_missing(const char *folder, pid_t excused, struct profile *profile)
{
    struct keys known = {0};
    keys_add(&known, &(int64_t){excused}, sizeof(int64_t));
    bool some_still_run = judge(folder, RUN_NOTE_OWES, &known, profile);
    for (size_t i = 0; i < profile->processes.count; i++)
        keys_add(&known, &profile->processes.items[i].pid, sizeof(int64_t));
    some_still_run |= judge(folder, RUN_NOTE_SPAWNED, &known, profile);
    keys_free(&known);
    return some_still_run;
}
