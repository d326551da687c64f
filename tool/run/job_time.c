#include "tool/run/job_time.h"

#include "tool/base/amount.h"
#include "tool/model/build.h"

/* An upper bound on the CPU time that one program takes to exit. */
enum { ONE_EXIT_NS = 20000000 };

/* The cost of an exit: writing the profile, and the kernel's work to free each touched page. */
enum { USUAL_NS_PER_PROCESS = 300000, MOST_NS_PER_PROCESS = 3000000, NS_PER_PAGE_FAULT = 1000 };

static int64_t total_of(const struct profile *profile, enum type_id id)
{
    const struct sample_type *type = profile_find_type(profile, id);
    return type ? type->total : 0;
}

struct totals job_time_totals(const struct profile *profile)
{
    int64_t missing = profile_lost(profile, LOST_RUN);
    amount_add(&missing, profile_lost(profile, LOST_ENDING));
    return (struct totals){total_of(profile, TYPE_CPU), total_of(profile, TYPE_KERNEL),
                           (int64_t)profile->processes.count, missing, profile->sampling};
}

/* A little unrecorded time is put down to the command. More could be any process's, so has no
 * pid. */
static uint32_t tags_for(struct profile *profile, int64_t rest, pid_t command)
{
    struct tags tags = profile_no_tags(profile);
    for (uint32_t i = 0; rest <= ONE_EXIT_NS && i < profile_tags_count(profile); i++) {
        if (profile_tags(profile, i)->pid == command) {
            tags.pid = command;
            tags.rank = profile_tags(profile, i)->rank;
        }
    }
    return profile_add_tags(profile, &tags);
}

static int64_t between(int64_t low, int64_t value, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* If a process left no profile, the unrecorded time may be that process's work. Then only the usual
 * cost of an exit counts as [exit]. */
static int64_t most_for_exit(const struct totals *before, const struct totals *after,
                             const struct ending *ending)
{
    int64_t forks =
        after->sampling.statistics[STAT_FORKS] - before->sampling.statistics[STAT_FORKS];
    int64_t missing = between(0, after->missing - before->missing, INT32_MAX);
    int64_t processes = between(0, after->processes - before->processes, INT32_MAX) +
                        between(missing, forks, INT32_MAX) - missing;
    return missing > 0 ? processes * USUAL_NS_PER_PROCESS
                       : ONE_EXIT_NS + processes * MOST_NS_PER_PROCESS +
                             ending->page_faults * NS_PER_PAGE_FAULT;
}

static void add_frame(struct profile *profile, const char *name, uint32_t tags, int64_t ns,
                      int64_t kernel_ns)
{
    if (ns == 0)
        return;
    uint32_t frame = profile_add_label(profile, name);
    size_t sample = profile_add_sample(profile, profile_add_stack(profile, &frame, 1), tags);
    for (size_t i = 0; i < profile->types.count; i++) {
        enum type_id id = profile->types.items[i].id;
        profile_add_weight(profile, sample, i,
                           id == TYPE_KERNEL                   ? kernel_ns
                           : id == TYPE_CPU || id == TYPE_WALL ? ns
                                                               : 0);
    }
}

static void replace_statistic(struct profile *profile, const struct totals *before,
                              enum statistic statistic, int64_t amount)
{
    profile->sampling.statistics[statistic] = before->sampling.statistics[statistic];
    amount_add(&profile->sampling.statistics[statistic], amount);
}

void job_time_add_rest(struct profile *profile, const struct totals *before,
                       const struct ending *ending)
{
    struct totals after = job_time_totals(profile);
    if (!profile->sampling.is_known || profile_comment(profile, COMMENT_PARTIAL))
        return;
    if (ending->ready_ns >
        after.sampling.statistics[STAT_READY_NS] - before->sampling.statistics[STAT_READY_NS])
        replace_statistic(profile, before, STAT_READY_NS, ending->ready_ns);
    if (!ending->has_survivors) /* the count lacks processes that still run */
        replace_statistic(profile, before, STAT_PAGE_FAULTS, ending->page_faults);
    int64_t rest = ending->user_ns + ending->system_ns - (after.cpu_ns - before->cpu_ns);
    if (rest <= 0)
        return;
    int64_t exit_ns = between(0, rest, most_for_exit(before, &after, ending));
    int64_t kernel_ns = between(0, ending->system_ns - (after.kernel_ns - before->kernel_ns), rest);
    int64_t in_exit_ns = between(0, kernel_ns, exit_ns);
    uint32_t tags = tags_for(profile, rest, ending->pid);
    add_frame(profile, NAME_EXIT, tags, exit_ns, in_exit_ns);
    add_frame(profile, NAME_UNKNOWN, tags, rest - exit_ns, kernel_ns - in_exit_ns);
}
