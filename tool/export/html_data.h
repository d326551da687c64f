/* The profile as the HTML report's scripts read it. A table is an object with an array for each
 * column. Things refer to each other by their place, with -1 for none. Times are nanoseconds, since
 * the start of the timeline.
 *
 *   title, startMilliseconds, duration, losses: [text]
 *   modules    [name]
 *   files      [{path, changed, lines: {NUMBER: text}}]
 *   functions  table of name, module, origin (an enum origin), inlined (anywhere)
 *   frames     table of function, file, line
 *   stacks     table of parent, which comes earlier, and frame
 *   threads    [{pid, tid, rank, name, program}], with null for a number that is not known
 *   types      [{name, unit, hasStacks, samples}], and firstType
 *   samples    table of stack, thread, weight, and time (or null) if any sample has one
 *   waits      [{thread, time (of its end), weight, cause, caller (a function)}]
 *   heaps      [{thread (one of its process), time: [], bytes: []}], and peakResident (or null)
 *   idle       [thread]
 *   markers    [{thread, time, duration (null for an instant), name, text, stack}] */
#ifndef TOOL_EXPORT_HTML_DATA_H
#define TOOL_EXPORT_HTML_DATA_H

#include "tool/export/export.h"
#include "tool/report/json.h"

json_t *html_data(const struct export_request *request);

#endif
