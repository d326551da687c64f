/* The views of `mcount report`. */
#ifndef TOOL_REPORT_VIEWS_H
#define TOOL_REPORT_VIEWS_H

#include "tool/report/view.h"

/* Those of --by, the default first. The list ends with one that has no name. */
extern const struct view_kind view_kinds[];
#define VIEW_BY_FUNCTION (&view_kinds[0])

extern const struct view_kind view_tree, view_callers;

#endif
