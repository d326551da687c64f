/* The words around an interval's table. Texts are for free(), and have the program's own bytes. */
#ifndef TOOL_TOP_CAPTION_H
#define TOOL_TOP_CAPTION_H

#include "tool/top/monitor.h"

struct caption {
    char *title;     /* the time, the process and its command line; printable */
    char *figures;   /* the interval's length and totals */
    remarks remarks; /* the warnings first */
};

/* The command line is shortened for a screen of `columns`. */
struct caption caption_of(const struct monitor *monitor, size_t columns);
void caption_free(struct caption *caption);

#endif
