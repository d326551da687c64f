/* Building JSON with Jansson. Running out of memory is fatal, as elsewhere. */
#ifndef TOOL_REPORT_JSON_H
#define TOOL_REPORT_JSON_H

#include <jansson.h>
#include <stdint.h>

/* Call this before making any value. */
void json_start(void);

/* A string from the program's bytes, which need not be UTF-8. */
json_t *json_text(const char *bytes);

/* An integer, or null for a negative one. */
json_t *json_optional(int64_t number);

/* A table for the HTML report or Firefox: an array for each of the `columns`, which end with NULL,
 * and their "length". */
json_t *json_table(const char *const *columns);
#define JSON_TABLE(...) json_table((const char *const[]){__VA_ARGS__, NULL})

/* Takes over one value for each column, in their order, and returns the row's number. */
int64_t json_add_row(json_t *table, json_t *const *cells);
#define JSON_ADD_ROW(table, ...) json_add_row(table, (json_t *const[]){__VA_ARGS__})

#endif
