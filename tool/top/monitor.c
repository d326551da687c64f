#include "tool/top/monitor.h"

#include "tool/model/idle.h"
#include "tool/model/locks.h"

#include "tool/base/message.h"
#include "tool/model/narrow.h"

#include <string.h>

struct monitor monitor_open(const struct monitor_options *options)
{
    struct session *session = session_open(options->pid, options->binaries, options->binary_count);
    return (struct monitor){options, session, .due_ns = session_now() + options->interval_ns,
                            .is_mine = options->is_mine};
}

static void forget_unhidden(struct monitor *monitor)
{
    if (monitor->unhidden)
        profile_free(monitor->unhidden);
    monitor->unhidden = NULL;
}

void monitor_close(struct monitor *monitor)
{
    if (monitor->has_ended)
        warn("process %d has ended, or is no longer live", session_pid(monitor->session));
    session_close(monitor->session);
    forget_unhidden(monitor);
    mine_free(&monitor->mine);
    namesakes_free(monitor->labels, monitor->label_count);
    remarks_free(&monitor->remarks);
    free(monitor->type_name);
}

static const struct sample_type *first_type(const struct profile *profile, const char *typed)
{
    const struct sample_type *type = profile_match_type(profile, typed);
    if (type)
        return type;
    char list[512];
    profile_list_types(profile, list, sizeof list);
    const struct type_descriptor *wanted = &type_descriptors[type_id_typed(typed)];
    if (!need_option(wanted->need) || wanted->measure == MEASURE_PEAK)
        fatal("--sample %s: the process records only %s", typed, list);
    fatal("--sample %s: the process records only %s; start it with 'mcount run --live %s'", typed,
          list, need_option(wanted->need));
}

/* An idle process still uses a little CPU time to answer us, which appears as [unknown]. */
static bool is_idle(const struct profile *profile)
{
    enum { IDLE_DIVISOR = 100 };
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    int64_t unseen = 0;
    if (calls && calls->total > 0)
        return false;
    for (size_t i = 0; cpu && i < profile->samples.count; i++) {
        if (cpu->values[i] == 0)
            continue;
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        const char *leaf = profile_function_of(profile, stack.frames[0])->name;
        if (strcmp(leaf, NAME_UNKNOWN) == 0)
            unseen += cpu->values[i];
        else if (strcmp(leaf, NAME_PROFILER) != 0)
            return false;
    }
    return unseen <= profile->duration_ns / IDLE_DIVISOR;
}

/* Functions keep their numbers, so the labels are valid until a function is added. */
static void update_labels(struct monitor *monitor)
{
    if (monitor->label_count == monitor->profile->functions.count)
        return;
    namesakes_free(monitor->labels, monitor->label_count);
    monitor->labels = namesakes_of(monitor->profile);
    monitor->label_count = monitor->profile->functions.count;
}

static void follow_mine(struct monitor *monitor)
{
    if (monitor->is_mine) {
        bool *is_hidden = mine_hidden_frames(&monitor->mine, monitor->profile);
        monitor->unhidden = profile_hide(monitor->profile, is_hidden);
        free(is_hidden);
    } else if (monitor->unhidden) {
        profile_unhide(monitor->profile, monitor->unhidden);
        monitor->unhidden = NULL;
    }
    update_labels(monitor);
}

void monitor_toggle_mine(struct monitor *monitor)
{
    monitor->is_mine = !monitor->is_mine;
    if (monitor->profile)
        follow_mine(monitor);
}

bool monitor_advance(struct monitor *monitor, enum session_event event)
{
    const struct monitor_options *options = monitor->options;
    monitor->has_ended = event == SESSION_END;
    bool is_last = ++monitor->count == options->count || monitor->has_ended;
    monitor->time = time(NULL);
    monitor->process_count = session_process_count(monitor->session);
    struct profile *profile = session_end_window(monitor->session, is_last);
    monitor->profile = profile;
    if (!monitor->type_name && profile->types.count > 0)
        monitor->type_name = copy_string(first_type(profile, options->sample)->name);
    monitor->is_idle = is_idle(profile) && !profile_lost(profile, LOST_GAP);
    for (size_t i = 0; i < profile->types.count; i++)
        monitor->whole_totals[i] = profile->types.items[i].total;
    remarks_free(&monitor->remarks);
    mine_note_calls(&monitor->mine, profile);
    idle_decide(profile);
    locks_decide(profile);
    options->narrow(profile, &monitor->remarks, options->context);
    forget_unhidden(monitor);
    follow_mine(monitor);

    /* After a delay, do not catch up with short intervals. */
    int64_t now = session_now();
    monitor->due_ns += options->interval_ns;
    if (monitor->due_ns < now + options->interval_ns / 2)
        monitor->due_ns = now + options->interval_ns;
    return !is_last;
}

const struct sample_type *monitor_type(const struct monitor *monitor)
{
    const struct profile *profile = monitor->profile;
    if (!profile || profile->types.count == 0)
        return NULL;
    const struct sample_type *type = profile_find_named_type(profile, monitor->type_name);
    return type ? type : &profile->types.items[profile->default_type];
}

bool monitor_has_output(const struct monitor *monitor)
{
    return !monitor->has_ended || monitor_type(monitor) || monitor->profile->losses.count > 0;
}

/* The most useful types come first. In the profile, waits come after several kinds of memory. */
struct type_list monitor_types(const struct monitor *monitor)
{
    static const enum type_id first[] = {TYPE_CPU,        TYPE_CALLS,    TYPE_WAIT,
                                         TYPE_WALL,       TYPE_BLOCKING, TYPE_ALLOC_SPACE,
                                         TYPE_INUSE_SPACE};
    struct type_list list = {0};
    for (size_t rank = 0; monitor->profile && rank <= COUNT_OF(first); rank++) {
        for (size_t i = 0; i < monitor->profile->types.count; i++) {
            const struct sample_type *type = &monitor->profile->types.items[i];
            size_t own = 0;
            while (own < COUNT_OF(first) && type->id != first[own])
                own++;
            if (own != rank)
                continue;
            if (type == monitor_type(monitor))
                list.shown = list.count;
            list.names[list.count++] = type->name;
        }
    }
    return list;
}

void monitor_change_type(struct monitor *monitor, bool goes_back)
{
    struct type_list list = monitor_types(monitor);
    if (list.count == 0)
        return;
    size_t next = (list.shown + (goes_back ? list.count - 1 : 1)) % list.count;
    monitor_set_type(monitor, list.names[next]);
}

void monitor_set_type(struct monitor *monitor, const char *name)
{
    free(monitor->type_name);
    monitor->type_name = copy_string(name);
}
