/* A diff as people read it: the rows worth showing and the sentences around them. diff_print.c
 * prints it as text or Markdown. */
#ifndef TOOL_REPORT_DIFF_TABLE_H
#define TOOL_REPORT_DIFF_TABLE_H

#include "tool/base/amount.h"
#include "tool/report/diff.h"
#include "tool/report/remarks.h"

enum { DIFF_USUAL_ROWS = 20 };

enum figure {
    FIGURE_OLD,
    FIGURE_NEW,
    FIGURE_CHANGE,
    FIGURE_SHARE,
    FIGURE_TOTAL,
    FIGURE_TOTAL_CHANGE,
    FIGURES
};

extern const char *const diff_titles[FIGURES];

struct diff_table_row {
    const struct change *change;
    struct amount_text figures[FIGURES];
};

struct verdict {
    char *text;
    bool fails;
};

/* The sentences have none of the program's bytes in them. */
struct diff_table {
    char *summary;                     /* follows the type's name */
    ARRAY(struct diff_table_row) rows; /* the first is that of the whole profile */
    size_t figure_count;               /* the totals are left out where they say nothing more */
    bool has_callers;
    remarks remarks;
    ARRAY(struct verdict) verdicts; /* one for each limit */
    bool fails;
};

/* Has the `top` largest changes, or if that is 0, at most `usual_rows` of the notable ones.
 * Functions that are over the limit are always there. */
struct diff_table diff_table_of(const struct diff *diff, size_t top, size_t usual_rows);
void diff_table_free(struct diff_table *table);

/* "+1.25 s" or "-40" */
struct amount_text diff_growth(const int64_t weights[SIDES], const char *unit);

#endif
