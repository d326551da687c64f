/* Plain tables on standard output, for a pipe or a terminal that cannot be drawn on. */
#ifndef TOOL_TOP_PLAIN_H
#define TOOL_TOP_PLAIN_H

#include "tool/top/listing.h"

/* Prints and flushes the table of the last interval. A terminal gets the rows that fit. */
void plain_print(const struct listing *listing);

/* Prints one table for each interval, to the end. */
void plain_run(const struct monitor_options *options);

#endif
