/* The formats of `mcount diff` that have no picture. `top` is the most functions to show, or 0 for
 * what suits the format. Those over the limit are shown all the same, except in JSON. */
#ifndef TOOL_REPORT_DIFF_PRINT_H
#define TOOL_REPORT_DIFF_PRINT_H

#include "tool/report/diff.h"

#include <stdio.h>

void diff_text(const struct diff *diff, size_t top, FILE *out);
void diff_json(const struct diff *diff, size_t top, FILE *out);
void diff_markdown(const struct diff *diff, size_t top, FILE *out);

#endif
