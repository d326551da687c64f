/* What differs between two profiles. Functions are matched by name alone, since files, lines and
 * the names of libraries change from one version to the next. */
#ifndef TOOL_REPORT_CHANGES_H
#define TOOL_REPORT_CHANGES_H

#include "tool/model/profile.h"

#include <stdio.h>

struct change {
    const char *name; /* one of the profiles' strings */
    int64_t old, new; /* self weights */
};

struct changes {
    const struct sample_type *old, *new; /* of one unit */
    ARRAY(struct change) list;           /* largest first, either way; free(list.items) */
};

struct changes changes_between(const struct profile *old, const struct sample_type *old_type,
                               const struct profile *new, const struct sample_type *new_type);

/* `limit` is in percent of the old total, or negative for none. Returns how many functions grew by
 * more than that. All of those are shown, even if the terminal has no room for them. */
size_t changes_print(const struct changes *changes, double limit, FILE *stream);

#endif
