/* The tables that all threads of a Firefox Profiler file share: strings, functions and stacks. */
#ifndef TOOL_EXPORT_FIREFOX_TABLES_H
#define TOOL_EXPORT_FIREFOX_TABLES_H

#include "tool/export/paths.h"
#include "tool/report/json.h"

/* Start it zeroed, but for `profile`. A stack's number in the file is that of its path. */
struct firefox_tables {
    const struct profile *profile;
    struct paths paths;
    struct keys strings;
};

/* Each returns a number in its table, and adds the entry if need be. An empty stack is null. */
json_t *firefox_string(struct firefox_tables *tables, const char *text);
json_t *firefox_stack(struct firefox_tables *tables, uint32_t stack);

/* Sets the members "libs" and "shared" of `file`, and frees the tables. */
void firefox_tables_finish(struct firefox_tables *tables, json_t *file);

/* The list for "meta". A category's number is an enum origin. */
json_t *firefox_categories(void);

#endif
