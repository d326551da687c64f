/* The formats of `mcount report`. docs/formats.md lists the fields of JSON and CSV, which users
 * rely on. */
#ifndef TOOL_REPORT_REPORT_H
#define TOOL_REPORT_REPORT_H

#include "tool/report/view.h"

#include <stdio.h>

/* On a terminal a flat view takes one screen, and a tree leaves out its lightest branches. */
void report_text(const struct view *view, FILE *stream);

/* Has "functions" whatever the view, and the view's own rows under another key. */
void report_json(const struct view *view, FILE *stream);

/* A line of field names, and the view's rows. */
void report_csv(const struct view *view, FILE *stream);

#endif
