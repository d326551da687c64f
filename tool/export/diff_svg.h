/* `mcount diff --format svg`: a differential flame graph. */
#ifndef TOOL_EXPORT_DIFF_SVG_H
#define TOOL_EXPORT_DIFF_SVG_H

#include "tool/report/diff.h"

#include <stdio.h>

/* The picture has all functions, whatever `top` is. */
void diff_svg(const struct diff *diff, size_t top, FILE *out);

#endif
