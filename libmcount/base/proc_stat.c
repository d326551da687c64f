#include "libmcount/base/proc_stat.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

/* Counted from the name. */
enum { PARENT_FIELD = 2, GROUP_FIELD, SESSION_FIELD, FLAGS_FIELD = 7, START_FIELD = 20 };

static bool read_field(const char *name_end, int field, uint64_t *number)
{
    for (; *name_end && field > 0; name_end++)
        field -= *name_end == ' ';
    return text_read_number(name_end, number);
}

bool proc_stat_read(uint32_t pid, struct proc_stat *stat)
{
    char path[32], line[1024];
    text_format(path, sizeof path, "/proc/%u/stat", pid);
    /* The "./" bypasses qemu's emulation, which crashes once the main thread has ended. */
    long length = sys_read_file(pid ? path : "/proc/self/./stat", line, sizeof line - 1);
    if (length <= 0)
        return false;
    line[length] = '\0';

    const char *name_end = line + length;
    while (name_end > line && *name_end != ')') /* the name may hold spaces and brackets */
        name_end--;
    uint64_t own = 0, parent = 0, group = 0, session = 0;
    bool is_read = text_read_number(line, &own) && read_field(name_end, PARENT_FIELD, &parent) &&
                   read_field(name_end, FLAGS_FIELD, &stat->flags) &&
                   read_field(name_end, START_FIELD, &stat->start_ticks);
    read_field(name_end, GROUP_FIELD, &group); /* both are -1 while it is being reaped */
    read_field(name_end, SESSION_FIELD, &session);
    stat->pid = (uint32_t)own;
    stat->group = (uint32_t)group;
    stat->session = (uint32_t)session;
    stat->parent = (uint32_t)parent;
    return is_read;
}

/* NSpid comes later, where there is one, and ends with the innermost id. */
static void read_id(const char *line, void *id)
{
    if (!text_after(line, "Pid:") && !text_after(line, "NSpid:"))
        return;
    for (; *line; line++)
        if (*line == '\t')
            text_read_number(line + 1, id);
}

uint32_t proc_own_id(const char *folder, uint32_t number)
{
    char path[48];
    text_format(path, sizeof path, "%s/%u/status", folder, number);
    uint64_t id = 0;
    sys_read_lines(path, read_id, &id);
    return (uint32_t)id;
}
