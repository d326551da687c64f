/* What /proc says of a process and its descendants. */
#ifndef TOOL_LIVE_FAMILY_H
#define TOOL_LIVE_FAMILY_H

#include "gmon/live.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct member {
    pid_t pid, parent;
    pid_t own_pid;  /* in its own pid namespace */
    uid_t users[3]; /* real, effective and saved */
    bool has_ended;
    char name[64];
};

typedef ARRAY(struct member) family;

/* The process whose descendants are wanted. */
struct root {
    pid_t pid;
    struct live_identity identity; /* detects a reused pid */
    pid_t group;                   /* orphans in this group may be descendants; or 0 */
};

/* Opens /proc/PID/NAME for reading, or returns NULL. */
FILE *family_open_file(pid_t pid, const char *name);

/* False if there is no such process. A thread's id gives its process. */
bool family_read(pid_t pid, struct member *member);

bool family_is_running(pid_t pid);

/* Whether `pid` is `ancestor` or descends from it. */
bool family_includes(pid_t ancestor, pid_t pid);

/* All processes. The items are for free(). */
family family_everyone(void);

/* The process and its descendants among `all`. The items are for free(). */
family family_of(pid_t ancestor, family all);

struct root family_root(const struct member *member);

/* Follows parents for as long as they are in the member's process group, and returns the last. */
struct live_identity family_eldest_in_group(struct member member);

/* Whether an adopted process in the root's group can be a descendant of the root. */
bool family_may_have_lost(struct root root, struct live_identity orphan);

/* The start time is 0 if the process has gone. */
struct live_identity family_identity(const struct member *member);

double family_age_seconds(pid_t pid);

/* By the calendar. If the process has gone, it is the time of the boot. */
int64_t family_start_ns(pid_t pid);

/* Whether it is a copy of its parent that has not called exec, and has only one thread. */
bool family_is_bare_copy(const struct member *member);

/* False if /proc numbers processes otherwise than our system calls do. */
bool family_has_our_pids(void);

/* Its arguments with spaces between them, or else its name; for free(). */
char *family_command(const struct member *member) __attribute__((returns_nonnull));

/* Calls `use` for each file that the process runs code of, with the path that the process knows it
 * by and a `way` to it through /proc. That also leads into a container, and to some deleted files.
 */
void family_find_binaries(pid_t pid, void (*use)(const char *way, const char *path, void *context),
                          void *context);

#endif
