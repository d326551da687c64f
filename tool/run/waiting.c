/* The part of a run's summary that is about time off the CPU. */
#include "tool/run/recap.h"

#include "tool/base/amount.h"
#include "tool/base/message.h"
#include "tool/base/shorten.h"
#include "tool/model/idle.h"
#include "tool/model/runs.h"
#include "tool/model/waits.h"
#include "tool/report/view.h"

#include <string.h>

enum { TOP_WAITS = 3, NAME_WIDTH = 50, FEW_LOOKS_NS = 20000000 };

/* A thread with under two samples does not show whether it waited for a CPU. This many such threads
 * are tolerated. */
enum { FEW_THREADS = 16 };

struct place {
    int64_t weight;
    uint32_t caller;
    const char *cause;
};

static int heaviest_first(const void *left, const void *right)
{
    return COMPARE(((const struct place *)right)->weight, ((const struct place *)left)->weight);
}

static void list_waits(const struct profile *profile, const struct sample_type *wait)
{
    struct place *places = allocate(profile->samples.count, sizeof *places);
    struct keys keys = {0};
    int64_t total = 0;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (wait->values[i] == 0 || idle_has(profile, profile_tags(profile, sample->tags)))
            continue;
        const char *cause = waits_cause(profile, i);
        uint64_t key[] = {waits_caller(profile, sample->stack), (uintptr_t)cause};
        struct place *place = &places[keys_add(&keys, key, sizeof key)];
        *place = (struct place){place->weight, (uint32_t)key[0], cause};
        amount_add(&place->weight, wait->values[i]);
        amount_add(&total, wait->values[i]);
    }
    sort(places, keys.list.count, sizeof *places, heaviest_first);
    warn("%s of waiting%s", amount_format((double)total, wait->unit).text,
         total < wait->total ? ", apart from idle threads" : "");
    for (size_t i = 0; i < keys.list.count && i < TOP_WAITS && places[i].weight >= total / 1000;
         i++) {
        char *name = shorten_name(profile->functions.items[places[i].caller].name, NAME_WIDTH);
        bool says_more = strcmp(name, places[i].cause) != 0;
        warn("%7s  %s%s%s", amount_format_share(places[i].weight, total).text, name,
             says_more ? ": " : "", says_more ? places[i].cause : "");
        free(name);
    }
    keys_free(&keys);
    free(places);
}

static void name_holder(const struct profile *profile, const struct sample_type *wait)
{
    struct view view = view_of(VIEW_BY_LOCK, profile, wait);
    size_t i = 0;
    while (i < view.rows.count && !view_holder(&view, &view.rows.items[i]))
        i++;
    if (i < view.rows.count && view.rows.items[i].cost.self > FEW_LOOKS_NS) {
        char *lock = shorten_name(view.rows.items[i].name, NAME_WIDTH);
        char *holder = shorten_name(view_holder(&view, &view.rows.items[i]), NAME_WIDTH);
        warn("%s of it was for the lock %s, held most in %s; see '--by lock'",
             amount_format((double)view.rows.items[i].cost.self, wait->unit).text, lock, holder);
        free(holder);
        free(lock);
    }
    free(view.rows.items);
}

/* Several threads that together keep no more than about one core busy may be taking turns. */
static void point_to_waits(const struct profile *profile)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (profile_comment(profile, COMMENT_PARTIAL)) /* the unrecorded time may not be waiting */
        return;
    if (waits_were_for_cpu(profile))
        warn("the run was short of CPUs: its threads were ready, but had none, for %s",
             amount_format((double)profile->sampling.statistics[STAT_READY_NS], UNIT_NANOSECONDS)
                 .text);
    else if (waits_took_most(profile) &&
             profile->new_threads > profile->sampling.count / 2 + FEW_THREADS)
        warn("the run was mostly off the CPU; 'mcount run --wall' shows where, and if it had none");
    else if (waits_took_most(profile))
        warn("the run mostly waited; 'mcount run --wall' shows where");
    else if (cpu && cpu->total / runs_count(profile) > WAITS_SHORT_RUN_NS &&
             profile->new_threads > runs_count(profile) &&
             cpu->total - cpu->total / 6 < profile->duration_ns)
        warn("its threads mostly took turns; 'mcount run --wall' shows where they waited");
}

void waiting_summarise(struct profile *profile)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    if (!wait) {
        point_to_waits(profile);
    } else if (wait->total > 0) {
        idle_decide(profile);
        locks_decide(profile);
        list_waits(profile, wait);
        name_holder(profile, wait);
    }
}
