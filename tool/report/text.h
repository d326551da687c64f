/* The report for people. */
#ifndef TOOL_REPORT_TEXT_H
#define TOOL_REPORT_TEXT_H

#include "tool/report/view.h"

#include <stdio.h>

/* On a terminal a flat view takes one screen, and a tree leaves out its lightest branches. */
void report_text(const struct view *view, FILE *stream);

#endif
