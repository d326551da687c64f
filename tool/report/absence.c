/* Why a sample type has no weight. */
#include "tool/load/allocator.h"
#include "tool/model/waits.h"
#include "tool/report/remarks.h"

#define CHOICE(type) remarks_choice_of(subject, type).text

static bool has_weight(const struct profile *profile, enum type_id id)
{
    const struct sample_type *type = profile_find_type(profile, id);
    return type && type->total > 0;
}

/* Both return the advice for free(). */
static char *advice_for_time(const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    /* A gmon.out does not say how long the run took. */
    const char *or_waits =
        profile->duration_ns > 0 ? "" : ". If it mostly waits, 'mcount run --wall' shows where";
    if (profile_comment(profile, COMMENT_UNSAMPLED))
        return copy_string("sampling was off; record it again without --hz 0 or MCOUNT_HZ=0");
    if (has_weight(profile, TYPE_CPU))
        return format_string("all of its time was in user code; see it with %s", CHOICE(TYPE_CPU));
    if (profile_comment(profile, COMMENT_FOREIGN_CALLS))
        return format_string("glibc's runtime leaves out the time in libraries, and runs under 10 "
                             "ms; link with -lmcount, and give a short run more work%s",
                             or_waits);
    if (profile_find_type(profile, TYPE_WAIT))
        return format_string("see where the program waited with %s", CHOICE(TYPE_WALL));
    if (waits_took_most(profile) && !profile_comment(profile, COMMENT_PARTIAL))
        return copy_string("the program only waited; see where with 'mcount run --wall'");
    if (has_weight(profile, TYPE_CALLS))
        return format_string(
            "it used too little CPU time; give the program more work, or see its calls with %s%s",
            CHOICE(TYPE_CALLS), or_waits);
    if (profile_comment(profile, COMMENT_PARTIAL))
        return copy_string(
            "the program was paused or idle for all of the time that this file covers");
    return format_string("it used too little CPU time; give the program more work%s", or_waits);
}

static char *advice_for(const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    const struct sample_type *type = subject->type;
    if (type->is_arcs && profile_lost(profile, LOST_OUTDATED_CALLS))
        return copy_string("link the program again to count them");
    if (type->is_arcs)
        return copy_string("compile and link the program with -pg to count them");
    if (type_about(type)->measure == MEASURE_LEVEL && has_weight(profile, TYPE_PEAK_SPACE))
        return format_string(
            "every sampled block was freed; %s shows what filled the heap at its largest",
            CHOICE(TYPE_PEAK_SPACE));
    if (type_about(type)->measure == MEASURE_LEVEL && has_weight(profile, TYPE_ALLOC_SPACE))
        return format_string("every sampled block was freed; %s shows them",
                             CHOICE(TYPE_ALLOC_SPACE));
    if (type_about(type)->need == NEEDS_ALLOCATIONS)
        return copy_string(
            "the program took little or nothing from malloc and new; MCOUNT_ALLOC_BYTES=1 "
            "records every block of theirs, but none from mmap or a program's own allocator");
    if (type->id == TYPE_BLOCKING && profile->locks.count == 0)
        return copy_string("no thread was seen waiting for a lock");
    if (type->id == TYPE_BLOCKING)
        return format_string(
            "no thread was seen waiting for a lock that records its holder; %s lists the others",
            subject->is_for_page ? "'mcount report --by lock'" : "--by lock");
    if (type_about(type)->need == NEEDS_SAMPLING)
        return advice_for_time(subject);
    return copy_string(subject->is_for_page ? "try another measure"
                                            : "try another type with --sample");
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
    if (!cause)
        cause = advice_for(subject);
    REMARK(list, "empty", REMARK_WARNS, "the profile has no %s%s: %s", type->name,
           type->is_arcs ? "" : " samples", cause);
    free(cause);
}
