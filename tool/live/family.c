#include "tool/live/family.h"

#include <dirent.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_GENERATIONS = 4096 };

/* Fields of /proc/PID/stat, counted from the one after the name. */
enum { GROUP_FIELD = 3, FLAGS_FIELD = 7, THREADS_FIELD = 18, START_FIELD = 20 };

FILE *family_open_file(pid_t pid, const char *name)
{
    char *path = format_string("/proc/%d/%s", pid, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

static void read_status_line(char *line, struct member *member)
{
    char *value = strchr(line, '\t');
    if (!value)
        return;
    *value++ = '\0';
    value[strcspn(value, "\n")] = '\0';
    const char *last = strrchr(value, '\t');
    long number = strtol(last ? last : value, NULL, 10);
    if (strcmp(line, "Name:") == 0)
        snprintf(member->name, sizeof member->name, "%s", value);
    else if (strcmp(line, "State:") == 0)
        member->has_ended = value[0] == 'Z' || value[0] == 'X';
    else if (strcmp(line, "Threads:") == 0) /* the main thread may have ended alone */
        member->has_ended &= number <= 1;
    else if (strcmp(line, "Tgid:") == 0)
        member->pid = member->own_pid = (pid_t)number;
    else if (strcmp(line, "NStgid:") == 0)
        member->own_pid = (pid_t)number;
    else if (strcmp(line, "PPid:") == 0)
        member->parent = (pid_t)number;
    for (size_t i = 0; strcmp(line, "Uid:") == 0 && i < COUNT_OF(member->users); i++)
        member->users[i] = (uid_t)strtoul(value, &value, 10);
}

bool family_read(pid_t pid, struct member *member)
{
    *member = (struct member){0};
    FILE *file = family_open_file(pid, "status");
    if (!file)
        return false;
    for (char line[256]; fgets(line, sizeof line, file);)
        read_status_line(line, member);
    fclose(file);
    return member->pid > 0;
}

bool family_is_running(pid_t pid)
{
    struct member member;
    return family_read(pid, &member) && !member.has_ended;
}

bool family_includes(pid_t ancestor, pid_t pid)
{
    struct member member;
    for (int i = 0; pid != ancestor && i < MOST_GENERATIONS && family_read(pid, &member); i++)
        pid = member.parent;
    return pid == ancestor;
}

family family_everyone(void)
{
    family all = {0};
    DIR *listing = opendir("/proc");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct member member;
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && family_read(pid, &member))
            ARRAY_ADD(all, member);
    }
    if (listing)
        closedir(listing);
    return all;
}

family family_of(pid_t ancestor, family all)
{
    family found = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].pid == ancestor)
            ARRAY_ADD(found, all.items[i]);
    for (size_t done = 0; done < found.count && found.count < all.count; done++)
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i].parent == found.items[done].pid)
                ARRAY_ADD(found, all.items[i]);
    return found;
}

/* Reads the start of /proc/PID/NAME as a string, and returns its length. */
static size_t read_start(pid_t pid, const char *name, char *buffer, size_t size)
{
    FILE *file = family_open_file(pid, name);
    size_t length = file ? fread(buffer, 1, size - 1, file) : 0;
    if (file)
        fclose(file);
    buffer[length] = '\0';
    return length;
}

static uint64_t read_field(pid_t pid, int number)
{
    char line[1024];
    read_start(pid, "stat", line, sizeof line);
    const char *field = strrchr(line, ')'); /* the name may hold spaces and brackets */
    for (int i = 0; field && i < number; i++)
        field = strchr(field + 1, ' ');
    return field ? strtoull(field, NULL, 10) : 0;
}

static uint64_t read_boot_offset_ns(void)
{
    char text[128];
    read_start(getpid(), "timens_offsets", text, sizeof text);
    char *rest = strstr(text, "boottime");
    if (!rest)
        return 0;
    uint64_t seconds = (uint64_t)strtoll(rest + strlen("boottime"), &rest, 10);
    return seconds * 1000000000 + strtoull(rest, NULL, 10);
}

struct live_identity family_identity(const struct member *member)
{
    uint64_t shown = read_field(member->pid, START_FIELD);
    return (struct live_identity){(uint32_t)member->own_pid,
                                  shown ? live_start_time(shown, read_boot_offset_ns()) : 0};
}

struct root family_root(const struct member *member)
{
    return (struct root){member->pid, family_identity(member),
                         (pid_t)read_field(member->pid, GROUP_FIELD)};
}

struct live_identity family_eldest_in_group(struct member member)
{
    uint64_t group = read_field(member.pid, GROUP_FIELD);
    struct member parent;
    for (int i = 0; i < MOST_GENERATIONS && read_field(member.parent, GROUP_FIELD) == group &&
                    family_read(member.parent, &parent);
         i++)
        member = parent;
    return family_identity(&member);
}

bool family_may_have_lost(struct root root, struct live_identity orphan)
{
    return orphan.start >= root.identity.start && !family_includes((pid_t)orphan.pid, root.pid);
}

double family_age_seconds(pid_t pid)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 -
           (double)read_field(pid, START_FIELD) / (double)sysconf(_SC_CLK_TCK);
}

int64_t family_start_ns(pid_t pid)
{
    return (int64_t)(((double)time(NULL) - family_age_seconds(pid)) * 1e9);
}

bool family_has_our_pids(void)
{
    char name[16] = "";
    return readlink("/proc/self", name, sizeof name - 1) > 0 && strtol(name, NULL, 10) == getpid();
}

char *family_command(const struct member *member)
{
    char line[1024];
    size_t length = read_start(member->pid, "cmdline", line, sizeof line);
    while (length > 0 && (line[length - 1] == '\0' || line[length - 1] == ' '))
        line[--length] = '\0';
    for (size_t i = 0; i < length; i++)
        if (line[i] == '\0')
            line[i] = ' ';
    return copy_string(length > 0 ? line : member->name);
}

/* Whether the file at `way`, which leads through /proc, is not the one that we see at `path`. */
static bool is_hidden(const char *way, const char *path)
{
    struct stat there;
    struct stat here;
    return stat(way, &there) == 0 &&
           (stat(path, &here) != 0 || here.st_dev != there.st_dev || here.st_ino != there.st_ino);
}

bool family_is_bare_copy(const struct member *member)
{
    enum { PF_EXITING = 0x4, PF_FORKNOEXEC = 0x40 };
    char *own = format_string("/proc/%d/exe", member->pid);
    char *parents = format_string("/proc/%d/exe", member->parent);
    bool is_copy =
        read_field(member->pid, THREADS_FIELD) == 1 && !is_hidden(own, parents) &&
        (read_field(member->pid, FLAGS_FIELD) & (PF_EXITING | PF_FORKNOEXEC)) == PF_FORKNOEXEC;
    free(own);
    free(parents);
    return is_copy;
}

/* Returns it for free(), or NULL. Only root may follow the links in map_files. */
static char *way_to_deleted(pid_t pid, const char *mapping, const char *path)
{
    char *pattern =
        format_string("/proc/%d/{exe,fd/*,map_files/%llx-*}", pid, strtoull(mapping, NULL, 16));
    glob_t ways = {0};
    char *way = NULL;
    (void)glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &ways);
    for (size_t i = ways.gl_pathc; i-- > 0 && !way;) {
        char target[PATH_MAX + 16] = "";
        if (readlink(ways.gl_pathv[i], target, sizeof target - 1) > 0 &&
            strcmp(target, path) == 0 && access(ways.gl_pathv[i], R_OK) == 0)
            way = copy_string(ways.gl_pathv[i]);
    }
    globfree(&ways);
    free(pattern);
    return way;
}

void family_find_binaries(pid_t pid, void (*use)(const char *way, const char *path, void *context),
                          void *context)
{
    char line[PATH_MAX + 128];
    FILE *maps = family_open_file(pid, "maps");
    while (maps && fgets(line, sizeof line, maps)) {
        line[strcspn(line, "\n")] = '\0';
        char *path = strchr(line, '/');
        if (!path || !strstr(line, " r-xp "))
            continue;
        char *mark = strstr(path, " (deleted)");
        char *way =
            mark ? way_to_deleted(pid, line, path) : format_string("/proc/%d/root%s", pid, path);
        if (mark)
            *mark = '\0';
        if (way)
            use(way, path, context);
        free(way);
    }
    if (maps)
        fclose(maps);
}
