/* What reports say beside the figures of one sample type. */
#ifndef TOOL_REPORT_REMARKS_H
#define TOOL_REPORT_REMARKS_H

#include "tool/report/remark.h"

/* Adds those that apply, the warnings first. The second adds only those for the summary of a
 * recording and for `mcount top`, and the third only the losses. */
void remarks_add_all(remarks *list, const struct remark_subject *subject);
void remarks_add_brief(remarks *list, const struct remark_subject *subject);
void remarks_add_losses(remarks *list, const struct remark_subject *subject);

/* Adds why the type has no weight or lacks some, and what to try, if there is anything to say. */
void remarks_add_absence(remarks *list, const struct remark_subject *subject);

/* Prints each as a message, and frees the list. */
void remarks_print(remarks *list);

#endif
