/* Notes on memory's peak. */
#ifndef TOOL_REPORT_PEAK_H
#define TOOL_REPORT_PEAK_H

#include "tool/report/headline.h"

/* For peak_space, adds a line for each reason not to take the figure as it stands. For the memory
 * in use, adds one if the peak was far higher. */
void notes_add_peak(notes *list, const struct profile *profile, const struct sample_type *type);

#endif
