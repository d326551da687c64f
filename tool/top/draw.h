/* What stands where on the full screen. */
#ifndef TOOL_TOP_DRAW_H
#define TOOL_TOP_DRAW_H

#include "tool/top/browse.h"

/* Draws the whole screen at its present size, and tells the browser how many rows fit. */
void draw(struct browser *browser);

#endif
