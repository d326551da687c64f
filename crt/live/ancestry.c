#include "crt/live/ancestry.h"

#include "libmcount/base/proc_stat.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#define FIRST_PID_NAMESPACE 0xeffffffcU /* its inode, on every Linux */

static struct ancestry ancestry;

/* This process and its line of ancestors, as /proc shows them now. */
struct line {
    struct proc_stat members[MOST_GENERATIONS];
    size_t count;
};

/* Adds a process and its ancestors. */
static void follow(struct line *line, uint32_t pid)
{
    while (pid && line->count < MOST_GENERATIONS &&
           proc_stat_read(pid, &line->members[line->count]))
        pid = line->members[line->count++].parent;
}

/* A process whose parent is in another session, and that leads none itself, is an adopted orphan.
 * Its nearest true ancestor that /proc can name leads its group, or else its session. Returns the
 * nearest orphan, or NULL. */
static const struct proc_stat *follow_orphan(struct line *line)
{
    const struct proc_stat *orphan = NULL;
    size_t count = line->count;
    for (size_t i = 0; i + 1 < count && line->count == count; i++) {
        const struct proc_stat *stat = &line->members[i];
        if (stat->session == stat->pid || stat->session == line->members[i + 1].session)
            continue;
        follow(line, stat->group == stat->pid ? 0 : stat->group);
        follow(line, line->count == count ? stat->session : 0);
        orphan = orphan ? orphan : stat;
    }
    return orphan;
}

static const char *after_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* Parses a line of timens_offsets: a clock, seconds that may be negative, and nanoseconds. */
static void read_offset(const char *line, void *offset_ns)
{
    const char *rest = text_after(line, "boottime");
    if (!rest)
        return;
    rest = after_spaces(rest);
    bool is_negative = *rest == '-';
    uint64_t seconds = 0;
    uint64_t ns = 0;
    rest = text_read_number(rest + is_negative, &seconds);
    if (rest && text_read_number(after_spaces(rest), &ns))
        *(uint64_t *)offset_ns = (is_negative ? -seconds : seconds) * NS_PER_SECOND + ns;
}

static void add(struct live_identity identity)
{
    for (size_t i = 0; i < ancestry.count; i++)
        if (ancestry.members[i].pid == identity.pid && ancestry.members[i].start == identity.start)
            return;
    if (identity.pid && ancestry.count < MOST_GENERATIONS)
        ancestry.members[ancestry.count++] = identity;
}

const struct ancestry *ancestry_learn(void)
{
    static bool has_learnt;
    const struct ancestry inherited = ancestry;
    ancestry.is_forked = has_learnt;
    has_learnt = true;
    struct line line = {0};
    line.count = proc_stat_read(0, &line.members[0]);
    if (!ancestry.is_forked)
        follow(&line, line.members[0].parent);
    const struct proc_stat *orphan = follow_orphan(&line);
    uint64_t offset_ns = 0;
    sys_read_lines("/proc/self/timens_offsets", read_offset, &offset_ns);
    struct sys_file pids;
    sys_describe("/proc/self/ns/pid", 0, &pids);

    ancestry.is_in_pid_namespace = pids.inode != FIRST_PID_NAMESPACE;
    ancestry.is_in_time_namespace = offset_ns != 0;
    ancestry.count = 0;
    for (size_t i = 0; i < line.count; i++) {
        const struct proc_stat *stat = &line.members[i];
        struct live_identity identity = {i ? proc_own_id("/proc", stat->pid) : (uint32_t)sys_pid(),
                                         live_start_time(stat->start_ticks, offset_ns)};
        add(identity);
        if (stat == orphan) {
            ancestry.orphan = identity;
            ancestry.orphan_group = stat->group;
        }
    }
    for (size_t i = 0; i < inherited.count; i++)
        add(inherited.members[i]);
    return &ancestry;
}
