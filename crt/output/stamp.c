#include "crt/output/stamp.h"

#include "gmon/gzip.h"
#include "libmcount/base/proc_stat.h"
#include "libmcount/entry/recorder.h"

#include <fcntl.h>
#include <sys/stat.h>

_Static_assert(sizeof(struct stamp) == GMON_SPARE_BYTES, "the stamp fills the spare bytes");
_Static_assert((int)GMON_HEADER_BYTES <= GZIP_HEADER_BYTES, "one read serves both formats");

static struct stamp own;
static uint64_t start_ns;

void stamp_start(void)
{
    start_ns = sys_clock_ns(CLOCK_REALTIME);
    own.program = (uint32_t)start_ns;
}

/* Tells apart processes with the same pid. In a container, each run may get the same one. */
static uint32_t read_birth(void)
{
    struct proc_stat stat;
    if (!proc_stat_read(0, &stat))
        return 0;
    struct sys_file pid_namespace;
    sys_describe("/proc/self/ns/pid", 0, &pid_namespace);
    return (uint32_t)(stat.start_ticks + pid_namespace.inode * 0x9e3779b9U) << 1 | 1;
}

const struct stamp *stamp_own(void)
{
    if (own.pid != (uint32_t)recorder_pid()) {
        own.birth = read_birth();
        own.pid = (uint32_t)recorder_pid();
    }
    return &own;
}

enum author stamp_author(const char *path, bool any_is_former)
{
    struct sys_file file;
    if (sys_describe(path, AT_SYMLINK_NOFOLLOW, &file) < 0 || !S_ISREG(file.mode))
        return AUTHOR_NONE;
    char header[GZIP_HEADER_BYTES] = {0};
    sys_read_file(path, header, sizeof header);
    const void *spare =
        gmon_spare_bytes(header) ? gmon_spare_bytes(header) : gzip_spare_bytes(header);
    struct stamp found = {0};
    if (spare)
        __builtin_memcpy(&found, spare, sizeof found);

    const struct stamp *ours = stamp_own();
    if (found.pid == 0)
        return AUTHOR_EARLIER;
    bool is_relative = found.program == ours->program;
    if (found.pid == ours->pid && found.birth != 0 && ours->birth != 0) {
        if (found.birth == ours->birth)
            return is_relative ? AUTHOR_RELATIVE : AUTHOR_PREDECESSOR;
        if (is_relative || any_is_former)
            return AUTHOR_FORMER;
    }
    if (is_relative)
        return AUTHOR_RELATIVE;
    return file.modified_ns > start_ns ? AUTHOR_CONTEMPORARY : AUTHOR_EARLIER;
}
