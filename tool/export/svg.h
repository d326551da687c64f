/* Draws a call tree as a flame graph. The caller chooses each box's colour and figures. */
#ifndef TOOL_EXPORT_SVG_H
#define TOOL_EXPORT_SVG_H

#include "tool/model/tree.h"

#include <stdio.h>

struct flame_box {
    const char *fill;
    char *figures; /* for its tooltip; needs no escaping, and is freed */
};

struct flame {
    const struct profile *profile;
    struct tree tree;
    const char *title;
    struct flame_box (*describe)(const struct flame *flame, uint32_t node);
    const void *context;
};

void svg_write_flame(const struct flame *flame, FILE *out);

#endif
