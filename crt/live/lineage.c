#include "crt/live/lineage.h"

#include "libmcount/base/kin.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#define FIRST_PID_NAMESPACE 0xeffffffcU /* its inode, on every Linux */

static struct lineage lineage;

/* Those that /proc shows now. */
struct line {
    struct kin members[MOST_GENERATIONS];
    size_t count;
};

/* Adds a process and its ancestors. */
static void follow(struct line *line, uint32_t pid)
{
    while (pid && line->count < MOST_GENERATIONS && kin_read(pid, &line->members[line->count]))
        pid = line->members[line->count++].parent;
}

/* A process whose parent is in another session, and that leads none itself, is an adopted orphan.
 * Its nearest true ancestor that /proc can name leads its group, or else its session. Returns the
 * nearest orphan, or NULL. */
static const struct kin *follow_orphan(struct line *line)
{
    const struct kin *orphan = NULL;
    size_t count = line->count;
    for (size_t i = 0; i + 1 < count && line->count == count; i++) {
        const struct kin *kin = &line->members[i];
        if (kin->session == kin->pid || kin->session == line->members[i + 1].session)
            continue;
        follow(line, kin->group == kin->pid ? 0 : kin->group);
        follow(line, line->count == count ? kin->session : 0);
        orphan = orphan ? orphan : kin;
    }
    return orphan;
}

static const char *after_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* The line has seconds, which may be negative, and nanoseconds. */
static void note_offset(const char *line, void *offset_ns)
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

static bool includes(const struct lineage *list, struct live_identity identity)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->members[i].pid == identity.pid && list->members[i].start == identity.start)
            return true;
    return false;
}

static void add(struct live_identity identity)
{
    if (identity.pid && lineage.count < MOST_GENERATIONS && !includes(&lineage, identity))
        lineage.members[lineage.count++] = identity;
}

static void add_all(const struct lineage *list)
{
    for (size_t i = 0; i < list->count; i++)
        add(list->members[i]);
}

const struct lineage *lineage_learn(void)
{
    static bool has_learnt;
    const struct lineage inherited = lineage;
    lineage.is_forked = has_learnt;
    has_learnt = true;
    struct line line = {0};
    line.count = kin_read(0, &line.members[0]);
    if (!lineage.is_forked)
        follow(&line, line.members[0].parent);
    const struct kin *orphan = follow_orphan(&line);
    uint64_t offset_ns = 0;
    sys_read_lines("/proc/self/timens_offsets", note_offset, &offset_ns);
    struct sys_file pids;
    sys_describe("/proc/self/ns/pid", 0, &pids);

    lineage.is_in_pid_namespace = pids.inode != FIRST_PID_NAMESPACE;
    lineage.is_in_time_namespace = offset_ns != 0;
    lineage.count = 0;
    for (size_t i = 0; i < line.count; i++) {
        const struct kin *kin = &line.members[i];
        struct live_identity identity = {i ? kin_own_id("/proc", kin->pid) : (uint32_t)sys_pid(),
                                         live_start_time(kin->start_ticks, offset_ns)};
        add(identity);
        if (kin == orphan) {
            lineage.orphan = identity;
            lineage.orphan_group = kin->group;
        }
    }
    add_all(&inherited);
    return &lineage;
}
