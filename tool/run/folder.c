#include "tool/run/folder.h"

#include "gmon/checkpoint.h"
#include "gmon/run_folder.h"
#include "tool/base/keys.h"
#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/load/checkpoint.h"
#include "tool/run/preload.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
    char *path; /* of the whole profile, even if there is only a checkpoint */
    long pid;   /* 0 for the command itself, so that it sorts first */
    long exec;  /* LONG_MAX for a process's last program */
};

static char *outer;
static bool is_kept;
static struct keys checkpoint_pids;

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void folder_discard(const char *folder)
{
    nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void folder_remove(void)
{
    if (!is_kept)
        folder_discard(outer);
}

static bool make_in(const char *parent)
{
    free(outer);
    outer = format_string("%s/mcount-XXXXXX", parent);
    return mkdtemp(outer);
}

/* Without it, processes that do not fork from each other cannot tell who holds a lock. */
static void make_board(void)
{
    char *path = format_string("%s/" RUN_BOARD, outer);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0 && posix_fallocate(descriptor, 0, RUN_BOARD_BYTES) != 0)
        unlink(path);
    if (descriptor >= 0)
        close(descriptor);
    free(path);
}

const char *folder_make_outer(void)
{
    const char *chosen = getenv("TMPDIR");
    char *parent = chosen ? realpath(chosen, NULL) : NULL;
    if (!(parent && preload_can_name(parent) && make_in(parent)) && !make_in("/tmp"))
        fatal("cannot make a folder in /tmp: %s; set TMPDIR", strerror(errno));
    free(parent);
    atexit(folder_remove);
    make_board();
    return outer;
}

const char *folder_outer(void)
{
    return outer;
}

/* The inner folder is not sticky, since a process must be able to remove a status file that it made
 * before it changed its user. */
char *folder_make(void)
{
    uint64_t secret[2];
    if (getentropy(secret, sizeof secret) < 0)
        fatal("cannot get random bytes: %s", strerror(errno));
    char *folder = format_string("%s/%016" PRIx64 "%016" PRIx64, outer, secret[0], secret[1]);
    if (mkdir(folder, 0700) < 0 || chmod(folder, 0733) < 0 || chmod(outer, 0711) < 0)
        fatal("%s: %s", outer, strerror(errno));
    return folder;
}

bool folder_is_open_to_all(void)
{
    bool is_open = true;
    for (const char *slash = outer; is_open && (slash = strchr(slash + 1, '/'));) {
        char *parent = format_string("%.*s", (int)(slash - outer), outer);
        struct stat status;
        is_open = stat(parent, &status) == 0 && (status.st_mode & S_IXOTH);
        free(parent);
    }
    return is_open;
}

void folder_keep(bool keeps)
{
    is_kept = keeps;
}

char *folder_pattern(const char *folder)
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

/* A name is [execN.]PID.pprof[.rankN][.START[.PART]]. START is the time when that program began.
 * PART numbers what the program has rotated. */
static struct entry entry_of(const char *folder, char *name, pid_t first)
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

/* A worker of another user must not be able to make us follow a link or wait on a FIFO. */
static bool is_profile(DIR *listing, const char *name)
{
    struct stat status;
    return name[0] != '.' && fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(status.st_mode);
}

/* Returns what follows the prefix of a checkpoint's name; NULL for any other. */
static char *after_prefix(const char *name)
{
    return text_starts_with(name, CHECKPOINT_PREFIX) ? (char *)name + strlen(CHECKPOINT_PREFIX)
                                                     : NULL;
}

char *folder_latest(const char *path)
{
    char *checkpoint = checkpoint_replacing(path);
    if (!checkpoint)
        return copy_string(path);
    long pid = strtol(text_file_name(path), NULL, 10);
    keys_add(&checkpoint_pids, &pid, sizeof pid);
    return checkpoint;
}

static bool is_filled_checkpoint(const char *folder, const char *name)
{
    char *path = format_string("%s/%s", folder, name);
    bool is_filled = checkpoint_state(path) == CHECKPOINT_FILLED;
    free(path);
    return is_filled;
}

paths folder_list(const char *folder, pid_t first, size_t *first_count)
{
    ARRAY(struct entry) entries = {0};
    keys_free(&checkpoint_pids);
    checkpoint_pids = (struct keys){0};
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        char *whole_name = after_prefix(entry->d_name);
        if (is_profile(listing, entry->d_name) &&
            (!whole_name || is_filled_checkpoint(folder, entry->d_name)))
            ARRAY_ADD(entries, entry_of(folder, whole_name ? whole_name : entry->d_name, first));
    }
    if (listing)
        closedir(listing);
    sort(entries.items, entries.count, sizeof *entries.items, in_order);
    paths list = {0};
    *first_count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (list.count > 0 && strcmp(list.items[list.count - 1], entries.items[i].path) == 0) {
            free(entries.items[i].path);
            continue;
        }
        ARRAY_ADD(list, entries.items[i].path);
        *first_count += entries.items[i].pid == 0;
    }
    free(entries.items);
    return list;
}

void folder_drop(const char *path)
{
    const char *whole_name = after_prefix(text_file_name(path));
    long pid = whole_name ? strtol(whole_name, NULL, 10) : 0;
    if (pid <= 0 || pid > INT_MAX || (kill((pid_t)pid, 0) < 0 && errno == ESRCH))
        unlink(path);
}

bool folder_had_checkpoint(pid_t pid)
{
    return keys_find(&checkpoint_pids, &(long){pid}, sizeof(long), &(uint32_t){0});
}
