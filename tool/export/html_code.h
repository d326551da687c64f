/* The part of the HTML report's data that is about code. html_data.h describes it. */
#ifndef TOOL_EXPORT_HTML_CODE_H
#define TOOL_EXPORT_HTML_CODE_H

#include "tool/export/export.h"
#include "tool/export/paths.h"
#include "tool/report/json.h"

/* Adds modules, files, functions, frames and stacks to `data`. `paths` has every stack by now. */
void html_add_code(json_t *data, const struct export_request *request, const struct paths *paths);

#endif
