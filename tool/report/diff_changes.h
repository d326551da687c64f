/* Finds what changed between two profiles, and judges each change against the limits. */
#ifndef TOOL_REPORT_DIFF_CHANGES_H
#define TOOL_REPORT_DIFF_CHANGES_H

#include "tool/report/diff.h"

/* Fills in the rest of a diff, after diff_start() and the filters. It makes each profile's weights
 * the mean of its runs. */
void diff_find_changes(struct diff *diff);

#endif
