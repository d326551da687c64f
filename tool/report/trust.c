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

static void add_margin(remarks *list, const struct profile *profile)
{
    int64_t count = sampling_count(profile);
    if (count <= 0)
        return;
    double points = sampling_margin(profile);
    REMARK(list, "margin", 0, "%s sample%s: a share may be off by %.*f points%s",
           amount_format_count(count).text, count == 1 ? "" : "s", points < 10, fmax(points, 0.1),
           count < FEW_SAMPLES ? advice_for_few(profile) : "");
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
    else
        add_margin(list, subject->profile);
    add_clock(list, subject->profile);
}
