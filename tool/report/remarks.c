#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/base/message.h"
#include "tool/model/idle.h"
#include "tool/model/summary.h"
#include "tool/model/waits.h"

#include <stdio.h>

struct type_choice remarks_choice_of(const struct remark_subject *subject, enum type_id type)
{
    struct type_choice choice;
    if (subject->is_for_page)
        snprintf(choice.text, sizeof choice.text, "the measure “%s”", type_descriptors[type].title);
    else
        snprintf(choice.text, sizeof choice.text, "--sample %s", type_descriptors[type].name);
    return choice;
}

void remarks_add_losses(remarks *list, const struct remark_subject *subject)
{
    for (size_t i = 0; i < subject->profile->losses.count; i++) {
        const struct loss *loss = &subject->profile->losses.items[i];
        REMARK(list, loss_descriptors[loss->kind].code, REMARK_WARNS, COMMENT_LOSS "%s %s",
               amount_format_count(loss->count).text, loss->what);
    }
}

static void add_libraries(remarks *list, const struct remark_subject *subject)
{
    if (subject->profile->left_out && subject->type->total > 0)
        REMARK(
            list, "libraries_left_out", REMARK_WARNS,
            "This leaves out the libraries' own files, such as %s: name them too, or name no file.",
            subject->profile->left_out);
}

static void add_foreign_calls(remarks *list, const struct remark_subject *subject)
{
    if (profile_find_type(subject->profile, TYPE_CALLS) &&
        profile_comment(subject->profile, COMMENT_FOREIGN_CALLS))
        REMARK(list, "foreign_calls", 0,
               "libmcount did not write this gmon.out. glibc's runtime loses calls in "
               "threads, and all calls and time in libraries: link with -lmcount.");
}

static void add_filters(remarks *list, const struct remark_subject *subject)
{
    const struct sample_type *type = subject->type;
    bool cuts_calls =
        subject->has_cut_stacks && !subject->is_for_page && (subject->shows_calls || type->is_arcs);
    if (type->total < subject->whole_total)
        REMARK(list, "filtered", REMARK_OF_WHOLE, "The filters keep %s of %s.%s",
               amount_format_share(type->total, subject->whole_total).text,
               amount_format((double)subject->whole_total, type->unit).text,
               cuts_calls ? " " FILTERED_CALLS_TEXT : "");
}

static void add_no_stacks(remarks *list, const struct remark_subject *subject)
{
    const struct sample_type *type = subject->type;
    if (!subject->has_cut_stacks && amount_seconds_in(type->unit) > 0 && type->total > 0 &&
        !summary_has_stacks(subject->profile, type))
        REMARK(list, "no_stacks", 0,
               "This profile has no stacks, so time is not added up for callers: record with "
               "'mcount run'.");
}

static void add_idle_threads(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    const struct sample_type *type = subject->type;
    if (!subject->may_advise_threads || !waits_are_in(type))
        return;
    int64_t idle = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        amount_add(&idle, idle_has(profile, profile_tags(profile, profile->samples.items[i].tags))
                              ? type->values[i]
                              : 0);
    if (idle > type->total / 4)
        REMARK(list, "idle_threads", 0,
               "%s is in idle threads: --not-idle leaves them out, and --by thread lists them.",
               amount_format_share(idle, type->total).text);
}

/* Every remark of a report, in the order that they are shown. */
static const struct {
    void (*add)(remarks *list, const struct remark_subject *subject);
    bool is_in_brief;
} all[] = {
    {remarks_add_losses, true},
    {remarks_add_missing_stacks, true},
    {remarks_add_missing_names, false},
    {add_libraries, false},
    {remarks_add_sampling, true},
    {add_foreign_calls, false},
    {remarks_add_peak, false},
    {add_filters, true},
    {add_no_stacks, false},
    {add_idle_threads, false},
};

void remarks_add(remarks *list, const struct remark_subject *subject)
{
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].is_in_brief || !subject->is_brief)
            all[i].add(list, subject);
}

void remarks_warn_of_lost_spans(const struct profile *profile)
{
    int64_t count = 0;
    for (size_t i = 0; i < profile->losses.count; i++) {
        const struct loss *loss = &profile->losses.items[i];
        if (loss->kind == LOSS_MARKERS || loss->kind == LOSS_SPANS_TOO_DEEP)
            amount_add(&count, loss->count);
    }
    if (count > 0)
        warn("the timeline dropped %s spans or markers, so counts, percentiles and filters leave "
             "those out; record a shorter run, or mark fewer spans",
             amount_format_count(count).text);
}

void remarks_print(remarks *list)
{
    for (size_t i = 0; i < list->count; i++)
        warn("%s", list->items[i].text);
    remarks_free(list);
}
