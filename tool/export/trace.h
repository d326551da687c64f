/* What the writers of speedscope's and Chrome's JSON share. They print as they go, since a file
 * can be many times the size of its profile. */
#ifndef TOOL_EXPORT_TRACE_H
#define TOOL_EXPORT_TRACE_H

#include "tool/export/export.h"
#include "tool/report/json.h"

/* Returns, for free(), the program's name with the sample type, the filters and the losses. */
char *trace_title(const struct export_request *request) __attribute__((returns_nonnull));

/* Returns a JSON string of a text that was allocated, and frees that. */
json_t *trace_take_text(char *text);

/* Adds the members "file" and "line" to `object`, as far as they are known. */
void trace_add_source(json_t *object, const struct function *function);

/* Prints `before` and then `value`, which it takes over. */
void trace_print(FILE *out, const char *before, json_t *value);

#endif
