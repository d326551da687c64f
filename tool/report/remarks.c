#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/load/allocator.h"
#include "tool/model/summary.h"
#include "tool/model/waits.h"
#include "tool/report/gaps.h"
#include "tool/report/peak.h"
#include "tool/report/trust.h"

#define READ_THEM_TOO "name them too, or name no file"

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
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    if (profile->left_out && type->total > 0)
        ARRAY_ADD(*list,
                  format_string(
                      "This leaves out the libraries' own files, such as %s: " READ_THEM_TOO ".",
                      profile->left_out));
    size_t warnings = list->count;
    if (notes_add_sampling(list, profile, type))
        warnings = list->count;
    if (calls && profile_comment(profile, COMMENT_FOREIGN_CALLS))
        ARRAY_ADD(
            *list,
            copy_string("libmcount did not write this gmon.out. glibc's runtime loses calls in "
                        "threads, and all calls and time in libraries: link with -lmcount."));
    notes_add_peak(list, profile, type);
    add_filters(list, type, narrowing);
    if (!narrowing.has_cut_stacks && amount_seconds_in(type->unit) > 0 && type->total > 0 &&
        !summary_has_stacks(profile, type))
        ARRAY_ADD(*list, format_string("This profile has no stacks, so time is not added up for "
                                       "callers: see 'mcount run'."));
    return warnings;
}

static const char *advice_for_time(const struct profile *profile, const struct sample_type *type)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (profile_comment(profile, COMMENT_UNSAMPLED))
        return "sampling was off; record it again without --hz 0 or MCOUNT_HZ=0";
    if (cpu && cpu != type && cpu->total > 0)
        return "all of its time was in user code; see it with --sample cpu";
    if (profile_comment(profile, COMMENT_FOREIGN_CALLS))
        return "glibc's runtime leaves out the time in libraries, and runs under 10 ms; link with "
               "-lmcount";
    if (profile_find_type(profile, TYPE_WAIT))
        return "see where the program waited with --sample wall";
    if (calls && calls->total > 0)
        return "it used too little CPU time; give the program more work, or see its calls with "
               "--sample calls";
    if (profile_comment(profile, COMMENT_PARTIAL))
        return "the program was paused or idle for all of the time that this file covers";
    return waits_took_most(profile) ? "the program only waited; see where with 'mcount run --wall'"
                                    : "it used too little CPU time; give the program more work";
}

static const char *advice_for(const struct profile *profile, const struct sample_type *type)
{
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
    return type_about(type)->need == NEEDS_SAMPLING ? advice_for_time(profile, type)
                                                    : "try another type with --sample";
}

char *remarks_on_absence(const struct profile *profile, const struct sample_type *type)
{
    char *cause = type_about(type)->need == NEEDS_ALLOCATIONS ? allocator_explain(profile) : NULL;
    if (type->total > 0)
        return cause;
    if (!cause && profile->left_out && !profile_comment(profile, COMMENT_UNSAMPLED))
        cause = format_string(
            "those in libraries are in files of their own, such as %s; " READ_THEM_TOO,
            profile->left_out);
    char *text =
        format_string("the profile has no %s%s: %s", type->name, type->is_arcs ? "" : " samples",
                      cause ? cause : advice_for(profile, type));
    free(cause);
    return text;
}
