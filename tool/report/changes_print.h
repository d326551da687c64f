/* The formats of `mcount diff` that have no picture. `top` is the most functions to show, or 0 for
 * what suits the format. Those over the limit are shown all the same, except in JSON. */
#ifndef TOOL_REPORT_CHANGES_PRINT_H
#define TOOL_REPORT_CHANGES_PRINT_H

#include "tool/report/changes.h"

#include <stdio.h>

void changes_text(const struct changes *changes, size_t top, FILE *out);
void changes_json(const struct changes *changes, size_t top, FILE *out);
void changes_markdown(const struct changes *changes, size_t top, FILE *out);

#endif
