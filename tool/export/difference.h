/* The formats of `mcount diff` that have a differential flame graph. Neither has any script. */
#ifndef TOOL_EXPORT_DIFFERENCE_H
#define TOOL_EXPORT_DIFFERENCE_H

#include "tool/report/changes.h"

#include <stdio.h>

/* `top` is as in tool/report/changes_print.h. The picture has all functions. */
void difference_svg(const struct changes *changes, size_t top, FILE *out);
void difference_html(const struct changes *changes, size_t top, FILE *out);

#endif
