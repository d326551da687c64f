#include "tool/run/folder.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/run/preload.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct entry {
    char *path;
    long pid;  /* 0 for the one that comes first */
    long exec; /* LONG_MAX for a process's last program */
};

static char *folder;
static bool is_kept;

void folder_remove(void)
{
    DIR *listing = is_kept ? NULL : opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

const char *folder_make(void)
{
    const char *chosen = getenv("TMPDIR");
    char *parent = chosen ? realpath(chosen, NULL) : NULL;
    const char *parents[] = {parent && preload_can_name(parent) ? parent : "/tmp", "/tmp"};
    for (size_t i = 0; i < 2; i++) {
        free(folder);
        folder = format_string("%s/mcount-XXXXXX", parents[i]);
        if (mkdtemp(folder)) {
            free(parent);
            atexit(folder_remove);
            return folder;
        }
    }
    fatal("cannot make a folder in /tmp: %s; set TMPDIR", strerror(errno));
}

void folder_keep(bool keeps)
{
    is_kept = keeps;
}

char *folder_pattern(void)
{
    char *escaped = allocate(strlen(folder) + 1, 2);
    char *end = escaped;
    for (const char *c = folder; *c; c++) {
        if (*c == '%')
            *end++ = '%';
        *end++ = *c;
    }
    char *pattern = format_string("%s/%%p.pprof", escaped);
    free(escaped);
    return pattern;
}

/* A name is [execN.]PID.pprof[.rankN]. */
static struct entry entry_of(char *name, pid_t first)
{
    struct entry entry = {format_string("%s/%s", folder, name), 0, LONG_MAX};
    if (text_starts_with(name, "exec")) {
        entry.exec = strtol(name + strlen("exec"), &name, 10);
        name += *name == '.';
    }
    long pid = strtol(name, NULL, 10);
    entry.pid = pid == first ? 0 : pid > 0 ? pid : LONG_MAX;
    return entry;
}

static int in_order(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int order = a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->exec, b->exec);
    return order ? order : strcmp(a->path, b->path);
}

paths folder_list(pid_t first, size_t *first_count)
{
    ARRAY(struct entry) entries = {0};
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            ARRAY_ADD(entries, entry_of(entry->d_name, first));
    if (listing)
        closedir(listing);
    sort(entries.items, entries.count, sizeof *entries.items, in_order);
    paths list = {0};
    *first_count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        ARRAY_ADD(list, entries.items[i].path);
        *first_count += entries.items[i].pid == 0;
    }
    free(entries.items);
    return list;
}
