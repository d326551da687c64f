/* Remarks on memory's peak. */
#ifndef TOOL_REPORT_PEAK_H
#define TOOL_REPORT_PEAK_H

#include "tool/report/remark.h"

/* For peak_space, adds a line for each reason not to take the figure as it stands. For the memory
 * in use, adds one if the peak was far higher. */
void remarks_add_peak(remarks *list, const struct remark_subject *subject);

#endif
