/* The lines that are said beside a profile's figures. remarks.c has the list of those in reports.
 */
#ifndef TOOL_REPORT_REMARKS_H
#define TOOL_REPORT_REMARKS_H

#include "tool/model/profile.h"

enum {
    REMARK_WARNS = 1,   /* something is missing or cannot be trusted */
    REMARK_OF_WHOLE = 2 /* a filter of the HTML report would make it untrue */
};

/* What a remark's first figure counts, so that the HTML report can count again under its filters:
 * these stacks, which start with one of the functions if there are any; or else the self weight of
 * the functions. It need be filled in only for the page. */
struct remark_part {
    ARRAY(uint32_t) stacks, functions;
};

struct remark {
    const char *code; /* for code that must tell remarks apart; the text is only to be shown */
    unsigned flags;
    char *text; /* it has the program's own bytes in it */
    struct remark_part part;
};

typedef ARRAY(struct remark) remarks;

/* What the remarks of a report are about. */
struct remark_subject {
    const struct profile *profile;
    const struct sample_type *type;
    int64_t whole_total; /* the type's total before the filters */
    bool has_cut_stacks; /* by --focus, --ignore or --hide */
    bool shows_calls;
    bool may_advise_threads; /* --by thread could be given, and was not */
    bool is_brief;           /* for the summary of a recording, or for `mcount top` */
    bool is_for_page;        /* the HTML report has controls in place of options */
};

/* Every run has a few ms of CPU time that no sample saw, so one with less than this says little. */
enum { SHORT_RUN_CPU_NS = 20000000 };

#define FILTERED_CALLS_TEXT "Calls have no stacks, so they are filtered by caller and callee alone."

#define NO_SPANS_TEXT                                                                           \
    "the profile has no spans; put MCOUNT_SPAN_BEGIN and MCOUNT_SPAN_END around the work, and " \
    "record with 'mcount run --timeline'"
#define NO_LOCKS_TEXT \
    "the profile has no locks; 'mcount run --wall' records them, since version 1.0"

/* `text` is from format_string or the like, and is freed with the list. */
static inline struct remark *remarks_put(remarks *list, const char *code, unsigned flags,
                                         char *text)
{
    ARRAY_ADD(*list, (struct remark){code, flags, .text = text});
    return &list->items[list->count - 1];
}

#define REMARK(list, code, flags, ...) \
    remarks_put((list), (code), (flags), format_string(__VA_ARGS__))

static inline void remarks_free(remarks *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].text);
        free(list->items[i].part.stacks.items);
        free(list->items[i].part.functions.items);
    }
    free(list->items);
    *list = (remarks){0};
}

/* How the reader chooses a type, such as "--sample wall". */
struct type_choice {
    char text[64];
};

struct type_choice remarks_choice_of(const struct remark_subject *subject, enum type_id type);

/* Adds those that apply, the warnings first. The second adds only the losses. */
void remarks_add(remarks *list, const struct remark_subject *subject);
void remarks_add_losses(remarks *list, const struct remark_subject *subject);

/* Adds a warning for each reason why some weight has no stack, or only a part of one. */
void remarks_add_missing_stacks(remarks *list, const struct remark_subject *subject);

/* Says how to get names for the stripped modules and the generated code that have much weight. */
void remarks_add_missing_names(remarks *list, const struct remark_subject *subject);

/* Returns, for free(), what to say of a profile for which sampling_is_doubtful() holds. */
char *trust_warning(const struct profile *profile) __attribute__((returns_nonnull));

/* For CPU time, adds that warning, or the number of samples and their margin. Then says why the
 * clock was the tick, where that is worth knowing. */
void remarks_add_sampling(remarks *list, const struct remark_subject *subject);

/* For peak_space, adds a line for each reason not to take the figure as it stands. For the memory
 * in use, adds one if the peak was far higher. */
void remarks_add_peak(remarks *list, const struct remark_subject *subject);

/* Adds why the type has no weight or lacks some, and what to try, if there is anything to say. */
void remarks_add_absence(remarks *list, const struct remark_subject *subject);

/* Warns if the timeline lacks spans. */
void remarks_warn_of_lost_spans(const struct profile *profile);

/* Prints each as a message, and frees the list. */
void remarks_print(remarks *list);

#endif
