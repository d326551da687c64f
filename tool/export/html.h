/* The profile as the HTML report's scripts read it. A table is an object with an array for each
 * column. Things refer to each other by their place, with -1 for none. Times are nanoseconds, along
 * the axis of model/time_axis.h.
 *
 *   title, startMilliseconds, duration, periodEnds: [time], warnings: [text]
 *   sampleCount  how many samples the CPU time rests on, or null; and sampleMargin, in points
 *   processCount, threadCount  as in the report's headline, so also those that have no sample
 *   filters    the command's, as text; and hasCutStacks
 *   modules    [{name, lacksDebugData}]
 *   files      [{path, changed, isMissing, lines: {NUMBER: text}}]
 *   functions  table of name (told from its namesakes), plain (without that, or null if the same),
 *              module, file, origin (an enum origin), inlined (anywhere), short: [name],
 *              mine (--mine keeps it)
 *   frames     table of function, file, line (or 0), inlined (into the frame of its parent stack)
 *   stacks     table of parent, which comes earlier, and frame
 *   threads    [{pid, tid, rank, name, program}], with null for a number that is not known
 *   types      [{name, unit, title, isArcs, hasWaits, isPeak, hasStacks, grain, samples,
 *              remarks: [remark], absence: [remark]}], and firstType
 *   remark     {code, text, warns, isOfWhole}, and perhaps part: {stacks, functions}, as in
 *              tool/report/remarks.h
 *   samples    table of stack, thread, weight, and time (or null) if any sample has one;
 *              calls may have isTailCall, and types with timed waits have isWait (0 or 1)
 *   waits      [{thread, time (of its end), since (when it was first seen), weight, stack, cause,
 *              caller (a function), lock (its name, or null)}]
 *   heaps      [{thread (one of its process), time: [], bytes: []}], and peakResident (or null)
 *   idle       [thread]
 *   locks      [{waiter (a function), name, holder (a function, or null)}]
 *   markers    [{thread, time, duration (null for an instant), name, text, stack}]
 *   instructions  {FUNCTION: [{address, text, isTarget, followsGap, calls, weights, lines}]}, or
 *              in place of the list why there is none. Weights are [self, total] for each type,
 *              and lines start from the outermost. It has only the heaviest functions, if any.
 *   instructionLines  [[function's name, file's name, line, text]]
 *
 * In a comparison, thread 0 is the old profile and thread 1 the new. diff_html.c adds:
 *
 *   comparison {sides: [{path, startMilliseconds}], verdicts: [{text, fails}], over: [function],
 *              top, deviations}; the verdicts are on firstType
 *   noise      in each type: [{grain, whole}], as in tool/model/sampling.h */
#ifndef TOOL_EXPORT_HTML_H
#define TOOL_EXPORT_HTML_H

#include "tool/export/export.h"
#include "tool/export/paths.h"
#include "tool/report/json.h"
#include "tool/report/remarks.h"

json_t *html_data(const struct export_request *request);
json_t *html_remarks(const remarks *list);

/* Puts `data` into the page that the build makes from html/. A browser that runs no scripts shows
 * the text `fallback`. */
void html_write(const json_t *data, const char *fallback, FILE *out);

/* Adds modules, files, functions, frames and stacks to `data`. `paths` has every stack by now. */
void html_add_code(json_t *data, const struct export_request *request, const struct paths *paths);

/* Call it last, since it adds functions and frames to the profile. */
void html_add_instructions(json_t *data, struct listings *listings);

/* A line of source, cut to a length that the page can show. */
json_t *html_source_line(const char *text);

/* Says for each function of `data` whether it is the user's. */
void html_set_mine(json_t *data, const bool *is_mine, size_t count);

#endif
