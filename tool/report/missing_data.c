#include "tool/report/missing_data.h"

#include "tool/base/text.h"
#include "tool/load/allocator.h"
#include "tool/model/processes.h"

#include <inttypes.h>
#include <string.h>

#define MISSING(list, ...) REMARK(list, "missing", REMARK_WARNS, __VA_ARGS__)

static enum takes what_takes_from(const struct sample_type *type)
{
    return type->id == TYPE_WALL ? TAKES_CPU | TAKES_WAITS : 1 << type_about(type)->need;
}

/* Whether the filters have left a process whose name is in the text. */
static bool names_a_kept_process(const struct profile *profile, const char *text)
{
    struct processes processes = processes_of(profile);
    bool is_named = false;
    for (size_t i = 0; i < profile->samples.count && !is_named; i++)
        is_named = strstr(text, text_file_name(processes.list[processes.of_sample[i]].path));
    processes_free(&processes);
    return is_named;
}

static const char *cure_of(enum lost lost)
{
    if (lost == LOST_OUTDATED_CALLS)
        return "link that file again";
    if (lost == LOST_RUN || lost == LOST_ENDING)
        return "every process must be linked dynamically, keep LD_PRELOAD and the MCOUNT_ "
               "variables, and end by exit before the command does";
    return "remove that cause and record again";
}

static void add_losses(remarks *list, const struct diff *diff, bool chooses_processes)
{
    const struct profile *new = diff->profiles[NEW];
    for (size_t i = 0; i < new->losses.count; i++) {
        const struct loss *loss = &new->losses.items[i];
        const struct loss_descriptor *kind = &loss_descriptors[loss->kind];
        bool is_filtered_out = chooses_processes &&
                               (kind->lost == LOST_RUN || kind->lost == LOST_ENDING) &&
                               !names_a_kept_process(diff->profiles[OLD], loss->what) &&
                               !names_a_kept_process(new, loss->what);
        if ((kind->takes & what_takes_from(diff->types[NEW])) && !is_filtered_out)
            MISSING(list, "not recorded: %" PRId64 " %s; %s", loss->count, loss->what,
                    cure_of(kind->lost));
        else
            REMARK(list, "loss", 0, "not recorded: %" PRId64 " %s", loss->count, loss->what);
    }
}

/* Names a much called function for each module, of those that the filters have left. */
static void add_uncounted(remarks *list, const struct diff *diff, const enum uncounted *states)
{
    const struct profile *old = diff->profiles[OLD];
    const struct sample_type *calls = diff->types[OLD];
    struct {
        int64_t weight;
        uint32_t function;
    } *largest = allocate(old->modules.count, sizeof *largest);
    for (size_t i = 0; i < old->samples.count; i++) {
        if (calls->values[i] == 0)
            continue;
        uint32_t leaf = profile_stack(old, old->samples.items[i].stack).frames[0];
        uint32_t function = old->frames.items[leaf].function;
        if (old->functions.items[function].kind == FUNCTION_SPECIAL || !states[function])
            continue;
        uint32_t module = old->functions.items[function].module;
        if (calls->values[i] > largest[module].weight) {
            largest[module].weight = calls->values[i];
            largest[module].function = function;
        }
    }
    for (size_t i = 0; i < old->modules.count; i++) {
        const char *module = old->modules.items[i].name;
        if (largest[i].weight > 0 && states[largest[i].function] == UNCOUNTED_HELPER)
            MISSING(list, "%s ran but counted no calls, unlike in %s; compile and link it with -pg",
                    module, diff->paths[OLD]);
        else if (largest[i].weight > 0)
            MISSING(list,
                    "%s no longer counts the calls of %s, unlike in %s; compile all of it "
                    "with -pg",
                    module, old->functions.items[largest[i].function].name, diff->paths[OLD]);
    }
    free(largest);
}

static bool only_new_has(const struct diff *diff, const char *comment)
{
    return profile_comment(diff->profiles[NEW], comment) &&
           !profile_comment(diff->profiles[OLD], comment);
}

/* Each sample's wall-clock time is its CPU time and its waiting, if its process recorded waits. */
static bool lacks_some_waits(const struct profile *profile)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *wall = profile_find_type(profile, TYPE_WALL);
    for (size_t i = 0; cpu && wall && i < profile->samples.count; i++)
        if (wall->values[i] == 0 && cpu->values[i] > 0)
            return true;
    return false;
}

static void add_unrecorded(remarks *list, const struct diff *diff, int64_t total)
{
    const struct profile *old = diff->profiles[OLD];
    const struct profile *new = diff->profiles[NEW];
    enum takes takes = what_takes_from(diff->types[NEW]);
    if ((takes & TAKES_CPU) && only_new_has(diff, COMMENT_UNSAMPLED))
        MISSING(list, "sampling was off in a process; record it without --hz 0 or MCOUNT_HZ=0");
    if ((takes & TAKES_WAITS) && lacks_some_waits(new) && !lacks_some_waits(old))
        MISSING(list, "a process did not record its waits; keep MCOUNT_WALL in its environment");
    if (new->left_out && !old->left_out)
        MISSING(list,
                "its libraries are in files of their own, such as %s; compare the file that "
                "'mcount merge' makes of them all",
                new->left_out);
    char *cause = takes & TAKES_MEMORY ? allocator_explain(new) : NULL;
    char *old_cause = cause && total > 0 ? allocator_explain(old) : NULL;
    if (cause && !old_cause)
        MISSING(list, "%s", cause);
    free(old_cause);
    free(cause);
}

struct unfiltered missing_data_before_filters(const struct diff *diff, bool chooses_processes)
{
    struct unfiltered before = {{diff->types[OLD]->total, diff->types[NEW]->total},
                                uncounted_functions(diff->profiles[OLD], diff->profiles[NEW]),
                                .chooses_processes = chooses_processes};
    for (size_t i = 0; i < diff->profiles[OLD]->functions.count; i++)
        before.program_lost_pg |= before.uncounted[i] == UNCOUNTED_PROGRAM;
    return before;
}

/* A program may well wait for nothing or free all its memory, but it cannot run without working.
 * One that lost -pg also lost the hook's time, which would hide growth in CPU time. */
void missing_data_add(remarks *list, const struct diff *diff, const struct unfiltered *before)
{
    const struct sample_type *type = diff->types[NEW];
    bool is_work = type->is_arcs || type->id == TYPE_CPU;
    bool is_outdated = profile_lost(diff->profiles[NEW], LOST_OUTDATED_CALLS);
    add_losses(list, diff, before->chooses_processes);
    add_unrecorded(list, diff, before->totals[NEW]);
    if (before->totals[NEW] == 0)
        REMARK(list, "empty", is_work || type->id == TYPE_WALL ? REMARK_WARNS : 0,
               "it has no weight in '%s'%s", type->name,
               type->is_arcs && !is_outdated ? MISSING_CALLS_CURE : "");
    else if (type->total == 0)
        MISSING(
            list,
            "%s leaves nothing of its '%s'; choose filters that leave something of both profiles",
            diff->filters, type->name);
    else if (is_outdated && type->is_arcs)
        return; /* that loss has said what to do */
    else if (is_work && before->program_lost_pg)
        MISSING(list,
                "its program counted no calls, but that of %s did; compile and link both with -pg",
                diff->paths[OLD]);
    else if (type->is_arcs)
        add_uncounted(list, diff, before->uncounted);
}
