/* What the text and the HTML report both say beside the figures of one sample type. */
#ifndef TOOL_REPORT_REMARKS_H
#define TOOL_REPORT_REMARKS_H

#include "tool/report/headline.h"

/* What the command's filters did to the type. */
struct narrowing {
    int64_t whole_total; /* before them */
    bool has_cut_stacks; /* by --focus, --ignore or --hide */
    bool shows_calls;
};

/* Fills the empty `list`. Returns how many of its lines, which come first, are warnings. */
size_t remarks_add(notes *list, const struct profile *profile, const struct sample_type *type,
                   struct narrowing narrowing);

/* Returns, for free(), why the type has no weight or lacks some, and what to try; or NULL. */
char *remarks_on_absence(const struct profile *profile, const struct sample_type *type);

#endif
