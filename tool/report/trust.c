/* How far a profile's shares of CPU time can be trusted. */
#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/model/runs.h"
#include "tool/model/sampling.h"
#include "tool/model/waits.h"

#include <math.h>

enum { FEW_SAMPLES = 100 };

char *trust_warning(const struct profile *profile)
{
    if (!sampling_is_in_step(profile))
        return copy_string(PACING_WARNING);
    return format_string("the program runs in step with the kernel's tick (%s samples where its "
                         "CPU time would give %s): its shares of time cannot be trusted, but its "
                         "call counts can",
                         amount_format_count(profile->sampling.count).text,
                         amount_format_count(profile->sampling.expected).text);
}

static const char *advice_for_few(const struct profile *profile)
{
    if (waits_took_most(profile))
        return "; time spent waiting gives none";
    if (runs_count(profile) > 1)
        return "; more runs narrow that";
    /* --repeat is of no use for a window of a live process. */
    return profile_comment(profile, COMMENT_PARTIAL)
               ? "; a longer run narrows that"
               : "; a longer run narrows that, or 'mcount run --repeat N'";
}

/* Loading and exit are measured, so a run that no sample met still has some CPU time. */
static void add_no_samples(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    int64_t total = subject->type->total;
    if (subject->is_brief || total == 0 || total / runs_count(profile) > SHORT_RUN_CPU_NS)
        return;
    bool has_waited = waits_took_most(profile);
    REMARK(list, "no_samples", REMARK_WARNS,
           "the program used too little CPU time for a sample, so none of its functions has any: "
           "%s%s",
           has_waited ? "see where it waited with " : "give it more work",
           !has_waited                             ? ""
           : profile_find_type(profile, TYPE_WALL) ? remarks_choice_of(subject, TYPE_WALL).text
                                                   : "'mcount run --wall'");
}

static void add_margin(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    int64_t count = sampling_count(profile);
    if (count <= 0)
        return;
    double points = sampling_margin(profile);
    struct remark *remark =
        REMARK(list, "margin", 0, "%s sample%s: a share may be off by %.*f points%s",
               amount_format_count(count).text, count == 1 ? "" : "s", points < 10,
               fmax(points, 0.1), count < FEW_SAMPLES ? advice_for_few(profile) : "");
    if (!subject->is_for_page)
        return;
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++)
        if (sampling_covers(profile, profile_stack(profile, i)))
            ARRAY_ADD(remark->part.stacks, i);
}

/* If the user or the runtime chose the tick on purpose, mention it only if sampling went wrong. */
static void add_clock(remarks *list, const struct profile *profile)
{
    enum tick_cause cause = profile->sampling.tick_cause;
    bool is_chosen = cause == TICK_CHOSEN || cause == TICK_SWITCHES || cause == TICK_SHORT_LIVES;
    if (!cause || !(sampling_is_doubtful(profile) || (sampling_is_on_tick(profile) && !is_chosen)))
        return;
    const char *cure = tick_causes[cause].cure;
    REMARK(list, "tick_clock", sampling_is_doubtful(profile) ? REMARK_WARNS : 0,
           "sampled on the kernel's tick, because %s%s%s", tick_causes[cause].reason,
           cure ? "; " CURE_OF_TICK : "", cure ? cure : "");
}

void remarks_add_sampling(remarks *list, const struct remark_subject *subject)
{
    if (subject->type->id != TYPE_CPU)
        return;
    if (sampling_is_doubtful(subject->profile))
        remarks_put(list, "in_step", REMARK_WARNS, trust_warning(subject->profile));
    else if (subject->profile->sampling.is_known && subject->profile->sampling.count == 0)
        add_no_samples(list, subject);
    else
        add_margin(list, subject);
    add_clock(list, subject->profile);
}
