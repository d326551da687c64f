#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/load/allocator.h"
#include "tool/model/sampling.h"
#include "tool/model/summary.h"
#include "tool/report/peak.h"

static void add_filters(notes *list, const struct sample_type *type, struct narrowing narrowing)
{
    if (type->total >= narrowing.whole_total)
        return;
    ARRAY_ADD(*list,
              format_string(
                  "The filters keep %s of %s.%s",
                  amount_format_share(type->total, narrowing.whole_total).text,
                  amount_format((double)narrowing.whole_total, type->unit).text,
                  narrowing.has_cut_stacks && (narrowing.shows_calls || type->is_arcs)
                      ? " Calls have no stacks, so they are filtered by caller and callee alone."
                      : ""));
}

size_t remarks_add(notes *list, const struct profile *profile, const struct sample_type *type,
                   struct narrowing narrowing)
{
    notes_add_losses(list, profile, type);
    size_t warnings = list->count;
    notes_add_sampling(list, profile, type);
    if (sampling_is_in_step(profile))
        warnings = list->count;
    notes_add_peak(list, profile, type);
    add_filters(list, type, narrowing);
    if (!narrowing.has_cut_stacks && amount_seconds_in(type->unit) > 0 && type->total > 0 &&
        !summary_has_stacks(profile, type))
        ARRAY_ADD(*list, format_string("This profile has no stacks, so time is not added up for "
                                       "callers: see 'mcount run'."));
    return warnings;
}

static const char *advice_for(const struct profile *profile, const struct sample_type *type)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (type->is_arcs)
        return "compile and link the program with -pg to count them";
    const struct sample_type *allocated = profile_find_type(profile, TYPE_ALLOC_SPACE);
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    if (type_about(type)->measure == MEASURE_LEVEL && peak && peak->total > 0)
        return "every sampled block was freed; --sample peak_space shows what filled the heap at "
               "its largest";
    if (type_about(type)->measure == MEASURE_LEVEL && allocated && allocated->total > 0)
        return "every sampled block was freed; --sample alloc_space shows them";
    if (type_about(type)->need == NEEDS_ALLOCATIONS)
        return "the program took little or nothing from malloc and new; MCOUNT_ALLOC_BYTES=1 "
               "records every block of theirs, but none from mmap or a program's own allocator";
    if (type->id != TYPE_CPU)
        return "try another type with --sample";
    if (calls && calls->total > 0)
        return "give the program more work, or see its calls with --sample calls";
    if (profile_find_type(profile, TYPE_WAIT))
        return "see where the program waited with --sample wall";
    return "the program may have been too short, paused or only waiting; give it more work, or see "
           "its waits with 'mcount run --wall'";
}

char *remarks_on_absence(const struct profile *profile, const struct sample_type *type)
{
    char *cause = type_about(type)->need == NEEDS_ALLOCATIONS ? allocator_explain(profile) : NULL;
    if (type->total > 0)
        return cause;
    char *text =
        format_string("the profile has no %s%s: %s", type->name, type->is_arcs ? "" : " samples",
                      cause ? cause : advice_for(profile, type));
    free(cause);
    return text;
}
