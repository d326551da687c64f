/* `mcount diff --format html`: the HTML report of two profiles. */
#ifndef TOOL_EXPORT_DIFF_HTML_H
#define TOOL_EXPORT_DIFF_HTML_H

#include "tool/report/diff.h"

#include <stdio.h>

/* The page has every sample type that both profiles have, and no source code. Its table starts with
 * `top` rows, unless that is 0. */
void diff_html(const struct diff *diff, size_t top, FILE *out);

#endif
