/* Why some of a profile's weight has no stack, or only a part of one. */
#ifndef TOOL_REPORT_GAPS_H
#define TOOL_REPORT_GAPS_H

#include "tool/report/headline.h"

/* Adds a line for each cause that applies to `type`. */
void notes_add_gaps(notes *list, const struct profile *profile, const struct sample_type *type);

/* A line for each loss, and then those. */
void notes_add_losses(notes *list, const struct profile *profile, const struct sample_type *type);

#endif
