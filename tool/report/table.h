/* Tables for people. They fit the terminal, and have colour only on one. */
#ifndef TOOL_REPORT_TABLE_H
#define TOOL_REPORT_TABLE_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdio.h>

struct screen {
    size_t columns, lines; /* SIZE_MAX where there is no bound, as in a pipe */
    bool has_colour;
};

/* Whether NO_COLOR leaves colour on. */
bool screen_allows_colour(void);

/* Takes in the terminal's size, COLUMNS, TERM and NO_COLOR. */
struct screen screen_of(FILE *stream);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_FAINT, STYLE_RED, STYLE_YELLOW, STYLE_GREEN };

/* Prints text of any bytes as a line, or as several if the screen is too narrow. */
void screen_say(FILE *stream, const struct screen *screen, enum style style, const char *text);

enum { TABLE_MOST_COLUMNS = 10, TABLE_GAP = 2 };

struct table_column {
    const char *title;
    bool is_text; /* to the left, and may be shortened */
    /* On a narrow screen, columns are dropped from the lowest number up. Those with 0 stay. */
    unsigned drop_order;
};

struct table_cell {
    char *text; /* printable */
    size_t width;
    enum style style;
    bool ends_group;
};

/* Empty when zeroed. Add the columns, then the cells row by row. The last column is the name, which
 * takes the room that is left. */
struct table {
    struct table_column columns[TABLE_MOST_COLUMNS];
    size_t column_count;
    ARRAY(struct table_cell) cells;
    size_t widths[TABLE_MOST_COLUMNS]; /* may be set, to make room for cells that come later */
    bool is_laid_out;
    char *(*shorten)(const char *printable, size_t width); /* the name; NULL for shorten_name */
};

void table_add_column(struct table *table, struct table_column column);

/* `text` is any bytes, and is copied. */
void table_add_cell(struct table *table, enum style style, const char *text);

/* Puts an empty line after the rows so far. */
void table_add_gap(struct table *table);

/* Fixes the widths of the columns, unless they are fixed. One that is left out gets the width 0. */
void table_lay_out(struct table *table, size_t screen_columns);

/* Returns, for free(), a cell's text in a table that is laid out, shortened if need be. Sets
 * `*padding` to the width that it leaves unused. */
char *table_fit_cell(const struct table *table, size_t number, size_t *padding)
    __attribute__((returns_nonnull));

/* Prints the rows so far. The first call fixes the widths of the columns. */
void table_flush(struct table *table, FILE *stream, const struct screen *screen);

/* Prints the rest of the table, and frees it. */
void table_finish(struct table *table, FILE *stream, const struct screen *screen);

/* For a table that is not printed. */
void table_free(struct table *table);

#endif
