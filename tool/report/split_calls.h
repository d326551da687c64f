/* gcc may split f into a head and a body, f.part.0. A call that passes through both is counted
 * twice, which would look like growth beside a build that has f in one piece. */
#ifndef TOOL_REPORT_SPLIT_CALLS_H
#define TOOL_REPORT_SPLIT_CALLS_H

#include "tool/report/matching.h"

/* Takes the second count out of the profiles, for each function that only one of them has split. */
void split_calls_count_once(struct profile *const profiles[SIDES], const struct matching *matching);

#endif
