/* `mcount diff --format html`: the HTML report of two profiles. */
#ifndef TOOL_EXPORT_HTML_CHANGES_H
#define TOOL_EXPORT_HTML_CHANGES_H

#include "tool/report/changes.h"

#include <stdio.h>

/* The page has every sample type that both profiles have, and no source code. Its table starts with
 * `top` rows, unless that is 0. */
void html_changes(const struct changes *changes, size_t top, FILE *out);

#endif
