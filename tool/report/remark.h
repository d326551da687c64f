/* A line that is said beside a profile's figures. remarks.c has the list of those in reports. */
#ifndef TOOL_REPORT_REMARK_H
#define TOOL_REPORT_REMARK_H

#include "tool/model/profile.h"

enum {
    REMARK_WARNS = 1,        /* something is missing or cannot be trusted */
    REMARK_NAMES_OPTIONS = 2 /* it advises options, which the HTML report does not have */
};

struct remark {
    const char *code; /* for code that must tell remarks apart; the text is only to be shown */
    unsigned flags;
    char *text; /* it has the program's own bytes in it */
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
};

/* `text` is from format_string or the like, and is freed with the list. */
static inline void remarks_put(remarks *list, const char *code, unsigned flags, char *text)
{
    ARRAY_ADD(*list, (struct remark){code, flags, text});
}

#define REMARK(list, code, flags, ...) \
    remarks_put((list), (code), (flags), format_string(__VA_ARGS__))

static inline void remarks_free(remarks *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].text);
    free(list->items);
    *list = (remarks){0};
}

#endif
