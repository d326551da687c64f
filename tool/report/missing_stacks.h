/* Why some of a profile's weight has no stack, or only a part of one. */
#ifndef TOOL_REPORT_MISSING_STACKS_H
#define TOOL_REPORT_MISSING_STACKS_H

#include "tool/report/remark.h"

/* Adds a warning for each cause that applies. */
void remarks_add_missing_stacks(remarks *list, const struct remark_subject *subject);

#endif
