/* Reports for programs. docs/command.md lists the fields, which are an interface. */
#ifndef TOOL_REPORT_DATA_H
#define TOOL_REPORT_DATA_H

#include "tool/report/view.h"

#include <stdio.h>

/* Has "functions" whatever the view, and the view's own rows under another key. */
void report_json(const struct view *view, FILE *stream);

/* A line of field names, and the view's rows. */
void report_csv(const struct view *view, FILE *stream);

#endif
