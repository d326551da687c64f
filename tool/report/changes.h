/* What differs between two profiles. */
#ifndef TOOL_REPORT_CHANGES_H
#define TOOL_REPORT_CHANGES_H

#include "tool/model/profile.h"

#include <stdio.h>

struct change {
    const char *name; /* with its place, if other functions have the name too */
    int64_t old, new; /* self weights */
};

struct changes {
    const struct sample_type *old, *new; /* of one unit */
    ARRAY(struct change) list;           /* largest first, either way */
    struct keys names;
};

struct changes changes_between(const struct profile *old, const struct sample_type *old_type,
                               const struct profile *new, const struct sample_type *new_type);
void changes_free(struct changes *changes);

/* `limit` is in percent of the old total, or negative for none. Returns how many functions grew by
 * more than that. All of those are shown, even if the terminal has no room for them. */
size_t changes_print(const struct changes *changes, double limit, FILE *stream);

#endif
