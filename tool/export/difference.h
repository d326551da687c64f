/* `mcount diff --format svg`: a differential flame graph. */
#ifndef TOOL_EXPORT_DIFFERENCE_H
#define TOOL_EXPORT_DIFFERENCE_H

#include "tool/report/changes.h"

#include <stdio.h>

/* The picture has all functions, whatever `top` is. */
void difference_svg(const struct changes *changes, size_t top, FILE *out);

#endif
