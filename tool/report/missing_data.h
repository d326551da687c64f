/* What NEW lacks that a comparison needs. Growth could hide there, so a gate must not pass. */
#ifndef TOOL_REPORT_MISSING_DATA_H
#define TOOL_REPORT_MISSING_DATA_H

#include "tool/report/diff.h"
#include "tool/report/remarks.h"
#include "tool/report/uncounted.h"

#define MISSING_CALLS_CURE "; compile and link the program with -pg to count them"

/* What must be known from before the filters. */
struct unfiltered {
    int64_t totals[SIDES];
    enum uncounted *uncounted; /* for free() */
    bool program_lost_pg;
    bool chooses_processes; /* the filters do */
};

struct unfiltered missing_data_before_filters(const struct diff *diff, bool chooses_processes);

/* Adds a remark on NEW for each thing that is missing, with its cause and its cure. Those that take
 * nothing from the compared weight, such as a loss of markers, lack REMARK_WARNS. */
void missing_data_add(remarks *list, const struct diff *diff, const struct unfiltered *before);

#endif
