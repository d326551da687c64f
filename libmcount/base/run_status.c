#include "libmcount/base/run_status.h"

#include "gmon/run_folder.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <limits.h>

/* Paths are built on the stack, because a child of vfork must leave our memory alone. */
enum { FOLDER_BYTES = 400, STATUS_PATH_BYTES = FOLDER_BYTES + 32, START_BYTES = NAME_MAX + 16 };

static char folder[FOLDER_BYTES]; /* empty outside a run */
static char own_name[NAME_MAX + 1];

void run_status_start(const char *new_folder, const char *program)
{
    struct text text = text_in(folder, sizeof folder);
    text_add(&text, "%s/", new_folder ? new_folder : "");
    if (!new_folder || text.cut)
        folder[0] = '\0';
    text_format(own_name, sizeof own_name, "%s", program && program[0] ? program : "?");
    run_status_pending();
}

bool run_status_is_in_folder(const char *path)
{
    return folder[0] && text_after(path, folder);
}

const char *run_status_folder(void)
{
    return folder[0] ? folder : NULL;
}

const char *run_status_program(void)
{
    return folder[0] ? own_name : NULL;
}

static const char *status_path(char path[STATUS_PATH_BYTES], const char *kind, uint64_t number)
{
    return text_format(path, STATUS_PATH_BYTES, "%s%s%llu", folder, kind,
                       (unsigned long long)number);
}

static void set_status(const char *kind, const char *target)
{
    if (!folder[0])
        return;
    char path[STATUS_PATH_BYTES];
    status_path(path, kind, (unsigned)sys_pid());
    if (SYS(symlinkat, target, AT_FDCWD, path) == -EEXIST && SYS(unlinkat, AT_FDCWD, path, 0) == 0)
        SYS(symlinkat, target, AT_FDCWD, path);
}

void run_status_pending(void)
{
    set_status(RUN_STATUS_PENDING, own_name);
}

static const char *describe_start(char target[START_BYTES], const char *program,
                                  bool keeps_variables)
{
    return text_format(target, START_BYTES, "%s\n%s",
                       text_length(program) < NAME_MAX ? program : text_file_name(program),
                       keeps_variables ? RUN_PENDING_START : RUN_PENDING_CLEARED);
}

void run_status_before_exec(const char *program, bool keeps_variables)
{
    char target[START_BYTES];
    if (folder[0])
        set_status(RUN_STATUS_PENDING,
                   describe_start(target, program ? program : own_name, keeps_variables));
}

void run_status_leave_used(uint64_t ns)
{
    char target[24];
    set_status(RUN_STATUS_USED, text_format(target, sizeof target, "%llu", (unsigned long long)ns));
}

uint64_t run_status_take_used(void)
{
    char path[STATUS_PATH_BYTES], target[24] = "";
    uint64_t ns = 0;
    status_path(path, RUN_STATUS_USED, (unsigned)sys_pid());
    if (folder[0] && SYS(readlinkat, AT_FDCWD, path, target, sizeof target - 1) > 0)
        SYS(unlinkat, AT_FDCWD, path, 0);
    return text_read_number(target, &ns) ? ns : 0;
}

void run_status_failed(void)
{
    set_status(RUN_STATUS_FAILED, own_name);
}

void run_status_written(void)
{
    char path[STATUS_PATH_BYTES];
    if (folder[0])
        SYS(unlinkat, AT_FDCWD, status_path(path, RUN_STATUS_PENDING, (unsigned)sys_pid()), 0);
}

void run_status_partly_written(void)
{
    if (!folder[0])
        return;
    char target[sizeof own_name + sizeof RUN_PENDING_REST];
    text_format(target, sizeof target, "%s\n" RUN_PENDING_REST, own_name);
    char path[STATUS_PATH_BYTES];
    status_path(path, RUN_STATUS_PENDING, (unsigned)sys_pid());
    if (SYS(unlinkat, AT_FDCWD, path, 0) == 0)
        SYS(symlinkat, target, AT_FDCWD, path);
}

void run_status_spawned(int pid, const char *program, bool keeps_variables)
{
    char path[STATUS_PATH_BYTES], target[START_BYTES];
    if (folder[0])
        SYS(symlinkat, describe_start(target, program, keeps_variables), AT_FDCWD,
            status_path(path, RUN_STATUS_SPAWNED, (unsigned)pid));
}

bool run_status_message(const char *line)
{
    static char target[1024]; /* every file system takes a link of this length */
    if (!folder[0])
        return false;
    text_format(target, sizeof target, "%s\n%s", own_name, line);
    uint64_t hash = 1;
    for (const char *c = target; *c; c++)
        if (*c < '0' || *c > '9' || c < target + text_length(own_name))
            hash = hash_mix(hash, (unsigned char)*c);
    char path[STATUS_PATH_BYTES];
    long result = SYS(symlinkat, target, AT_FDCWD, status_path(path, RUN_STATUS_MESSAGE, hash));
    return result == 0 || result == -EEXIST;
}
