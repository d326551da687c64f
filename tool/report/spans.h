/* How long the spans of each name took. */
#ifndef TOOL_REPORT_SPANS_H
#define TOOL_REPORT_SPANS_H

#include "tool/report/table.h"
#include "tool/report/view.h"

/* For view_kind. Only the spans are weighed, by their durations. */
void spans_group(struct view *view, uint32_t *row_of);
const char *spans_choose_type(const struct profile *profile, const char *typed);

/* Prints the view's table, and then a histogram for each of its first rows. */
void spans_print(const struct view *view, FILE *stream, const struct screen *screen);

#endif
