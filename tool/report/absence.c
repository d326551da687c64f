/* Why a sample type has no weight. */
#include "tool/load/allocator.h"
#include "tool/model/waits.h"
#include "tool/report/remarks.h"

struct advice {
    const char *text;
    unsigned flags;
};

static struct advice advice_for_time(const struct profile *profile, const struct sample_type *type)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (profile_comment(profile, COMMENT_UNSAMPLED))
        return (struct advice){"sampling was off; record it again without --hz 0 or MCOUNT_HZ=0",
                               0};
    if (cpu && cpu != type && cpu->total > 0)
        return (struct advice){"all of its time was in user code; see it with --sample cpu",
                               REMARK_NAMES_OPTIONS};
    if (profile_comment(profile, COMMENT_FOREIGN_CALLS))
        return (struct advice){
            "glibc's runtime leaves out the time in libraries, and runs under 10 ms; link with "
            "-lmcount",
            0};
    if (profile_find_type(profile, TYPE_WAIT))
        return (struct advice){"see where the program waited with --sample wall",
                               REMARK_NAMES_OPTIONS};
    if (calls && calls->total > 0)
        return (struct advice){
            "it used too little CPU time; give the program more work, or see its calls with "
            "--sample calls",
            REMARK_NAMES_OPTIONS};
    if (profile_comment(profile, COMMENT_PARTIAL))
        return (struct advice){
            "the program was paused or idle for all of the time that this file covers", 0};
    if (waits_took_most(profile))
        return (struct advice){"the program only waited; see where with 'mcount run --wall'", 0};
    return (struct advice){"it used too little CPU time; give the program more work", 0};
}

static struct advice advice_for(const struct profile *profile, const struct sample_type *type)
{
    if (type->is_arcs && profile_lost(profile, LOST_OUTDATED_CALLS))
        return (struct advice){"link the program again to count them", 0};
    if (type->is_arcs)
        return (struct advice){"compile and link the program with -pg to count them", 0};
    const struct sample_type *allocated = profile_find_type(profile, TYPE_ALLOC_SPACE);
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    if (type_about(type)->measure == MEASURE_LEVEL && peak && peak->total > 0)
        return (struct advice){
            "every sampled block was freed; --sample peak_space shows what filled the heap at "
            "its largest",
            REMARK_NAMES_OPTIONS};
    if (type_about(type)->measure == MEASURE_LEVEL && allocated && allocated->total > 0)
        return (struct advice){"every sampled block was freed; --sample alloc_space shows them",
                               REMARK_NAMES_OPTIONS};
    if (type_about(type)->need == NEEDS_ALLOCATIONS)
        return (struct advice){
            "the program took little or nothing from malloc and new; MCOUNT_ALLOC_BYTES=1 "
            "records every block of theirs, but none from mmap or a program's own allocator",
            0};
    if (type->id == TYPE_BLOCKING)
        return (struct advice){"no thread was seen waiting for a lock that records its holder; "
                               "--by lock lists the others",
                               REMARK_NAMES_OPTIONS};
    if (type_about(type)->need == NEEDS_SAMPLING)
        return advice_for_time(profile, type);
    return (struct advice){"try another type with --sample", REMARK_NAMES_OPTIONS};
}

void remarks_add_absence(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    const struct sample_type *type = subject->type;
    char *cause = type_about(type)->need == NEEDS_ALLOCATIONS ? allocator_explain(profile) : NULL;
    if (type->total > 0) {
        if (cause)
            remarks_put(list, "own_allocator", REMARK_WARNS, cause);
        return;
    }
    if (!cause && profile->left_out && !profile_comment(profile, COMMENT_UNSAMPLED))
        cause = format_string("those in libraries are in files of their own, such as %s; name them "
                              "too, or name no file",
                              profile->left_out);
    struct advice advice = cause ? (struct advice){cause, 0} : advice_for(profile, type);
    REMARK(list, "empty", REMARK_WARNS | advice.flags, "the profile has no %s%s: %s", type->name,
           type->is_arcs ? "" : " samples", advice.text);
    free(cause);
}
