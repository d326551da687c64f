/* The HTML report: the page that the build makes from html/, with a profile put into it. */
#ifndef TOOL_EXPORT_HTML_H
#define TOOL_EXPORT_HTML_H

#include "tool/report/json.h"

#include <stdio.h>

/* `data` is as html_data.h describes. A browser that runs no scripts shows the text `fallback`. */
void html_write(const json_t *data, const char *fallback, FILE *out);

#endif
