#include "tool/report/table.h"

#include "tool/base/shorten.h"
#include "tool/base/status.h"
#include "tool/base/text.h"

#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, USUAL_LINES = 24, FEWEST_COLUMNS = 20 };
enum { WIDEST_TEXT = 16, NARROW_NAME = 20, NARROWEST_NAME = 5 };

bool screen_allows_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && no_colour[0]);
}

struct screen screen_of(FILE *stream)
{
    struct screen screen = {SIZE_MAX, SIZE_MAX, false};
    if (isatty(fileno(stream))) {
        struct winsize size = {0};
        ioctl(fileno(stream), TIOCGWINSZ, &size);
        screen.columns = size.ws_col ? size.ws_col : USUAL_COLUMNS;
        screen.lines = size.ws_row ? size.ws_row : USUAL_LINES;
    }
    const char *columns = getenv("COLUMNS");
    if (columns && strtol(columns, NULL, 10) > 0)
        screen.columns = (size_t)strtol(columns, NULL, 10);
    screen.columns = MAX(screen.columns, FEWEST_COLUMNS);
    screen.has_colour = status_is_terminal(stream) && screen_allows_colour();
    return screen;
}

static void put_styled(FILE *stream, const struct screen *screen, enum style style,
                       const char *printable)
{
    static const int codes[] = {[STYLE_BOLD] = 1,
                                [STYLE_FAINT] = 2,
                                [STYLE_RED] = 31,
                                [STYLE_YELLOW] = 33,
                                [STYLE_GREEN] = 32};
    if (screen->has_colour && style != STYLE_PLAIN)
        fprintf(stream, "\033[%dm%s\033[0m", codes[style], printable);
    else
        fputs(printable, stream);
}

void screen_say(FILE *stream, const struct screen *screen, enum style style, const char *text)
{
    char *printable = text_printable(text);
    size_t used = 0;
    for (char *rest = printable, *word; (word = strsep(&rest, " "));) {
        char *fitted = text_shorten(word, screen->columns);
        size_t width = text_width(fitted);
        if (used > 0) {
            bool is_full = used + 1 + width > screen->columns;
            fputc(is_full ? '\n' : ' ', stream);
            used = is_full ? 0 : used + 1;
        }
        put_styled(stream, screen, style, fitted);
        used += width;
        free(fitted);
    }
    fputc('\n', stream);
    free(printable);
}

void table_add_column(struct table *table, struct table_column column)
{
    table->columns[table->column_count++] = column;
    table_add_cell(table, STYLE_BOLD, column.title);
}

void table_add_cell(struct table *table, enum style style, const char *text)
{
    char *printable = text_printable(text);
    ARRAY_ADD(table->cells, (struct table_cell){printable, text_width(printable), style, false});
}

void table_add_gap(struct table *table)
{
    table->cells.items[table->cells.count - 1].ends_group = true;
}

static size_t room_for_name(const struct table *table, size_t columns)
{
    size_t used = 0;
    for (size_t i = 0; i + 1 < table->column_count; i++)
        used += table->widths[i] ? table->widths[i] + TABLE_GAP : 0;
    return used < columns ? columns - used : 0;
}

/* Makes room for the names. If any would be cut, it narrows the text columns and then drops those
 * of drop_order 1. It drops more only to give names NARROW_NAME. A dropped column has width 0. */
static void fit(struct table *table, size_t columns)
{
    size_t *widths = table->widths;
    size_t *name = &widths[table->column_count - 1];
    for (unsigned order = 1; order <= TABLE_MOST_COLUMNS; order++) {
        size_t room = room_for_name(table, columns);
        if (room >= *name || (order > 2 && room >= NARROW_NAME))
            break;
        for (size_t i = 0; i + 1 < table->column_count; i++) {
            if (order == 1 && table->columns[i].is_text && widths[i] > WIDEST_TEXT)
                widths[i] = WIDEST_TEXT;
            if (order > 1 && table->columns[i].drop_order == order - 1)
                widths[i] = 0;
        }
    }
    size_t room = room_for_name(table, columns);
    if (*name > room)
        *name = MAX(room, NARROWEST_NAME);
}

void table_lay_out(struct table *table, size_t screen_columns)
{
    size_t count = table->column_count;
    if (table->is_laid_out)
        return;
    for (size_t i = 0; i < table->cells.count; i++)
        table->widths[i % count] = MAX(table->widths[i % count], table->cells.items[i].width);
    fit(table, screen_columns);
    table->is_laid_out = true;
}

char *table_fit_cell(const struct table *table, size_t number, size_t *padding)
{
    const struct table_cell *cell = &table->cells.items[number];
    size_t column = number % table->column_count;
    size_t width = table->widths[column];
    if (cell->width <= width) {
        *padding = width - cell->width;
        return copy_string(cell->text);
    }
    bool has_own_way = column + 1 == table->column_count && table->shorten;
    char *text = (has_own_way ? table->shorten : shorten_name)(cell->text, width);
    *padding = width - text_width(text);
    return text;
}

static void put_spaces(FILE *stream, size_t count)
{
    while (count-- > 0)
        putc_unlocked(' ', stream);
}

static void put_cell(FILE *stream, const struct screen *screen, const struct table *table,
                     size_t number)
{
    const struct table_cell *cell = &table->cells.items[number];
    size_t column = number % table->column_count;
    bool is_text = table->columns[column].is_text;
    size_t padding;
    char *text = table_fit_cell(table, number, &padding);
    put_spaces(stream, is_text ? 0 : padding);
    put_styled(stream, screen, cell->style, text);
    if (column + 1 == table->column_count)
        fputs(cell->ends_group ? "\n\n" : "\n", stream);
    else
        put_spaces(stream, TABLE_GAP + (is_text ? padding : 0));
    free(text);
}

void table_flush(struct table *table, FILE *stream, const struct screen *screen)
{
    table_lay_out(table, screen->columns);
    for (size_t i = 0; i < table->cells.count; i++) {
        if (table->widths[i % table->column_count] > 0)
            put_cell(stream, screen, table, i);
        free(table->cells.items[i].text);
    }
    table->cells.count = 0;
}

void table_finish(struct table *table, FILE *stream, const struct screen *screen)
{
    table_flush(table, stream, screen);
    table_free(table);
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++)
        free(table->cells.items[i].text);
    free(table->cells.items);
}
