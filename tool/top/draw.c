#include "tool/top/draw.h"

#include "tool/base/text.h"
#include "tool/top/caption.h"
#include "tool/top/captured_stderr.h"
#include "tool/top/terminal.h"

#include <string.h>

/* The fewest lines on which each part is shown. A row of the table always is. */
enum {
    FOR_KEYS = 2,
    FOR_TITLES = 3,
    FOR_FIGURES = 5,
    FOR_REMARKS = 6,
    FOR_TYPES = 8,
    FOR_TITLE = 9
};
enum { FOR_MORE_FIGURES = 16, LINES_PER_REMARK = 4 };

static size_t put(size_t line, size_t column, enum style style, const char *text)
{
    char *printable = text_printable(text);
    column = terminal_put(line, column, style, false, printable);
    free(printable);
    return column;
}

/* On a narrow screen the first types are left out, so that the current one is visible. */
static void draw_types(const struct browser *browser, size_t line, size_t columns)
{
    struct type_list types = monitor_types(browser->monitor);
    if (types.count == 0)
        return;
    size_t first = types.shown;
    for (size_t width = strlen(types.names[first]) + 2;
         first > 0 && (width += strlen(types.names[first - 1]) + 2) <= columns;)
        first--;
    for (size_t i = first, column = 0; i < types.count; i++) {
        char *tab = format_string(i == types.shown ? "[%s]" : " %s ", types.names[i]);
        column = put(line, column, i == types.shown ? STYLE_BOLD : STYLE_FAINT, tab);
        free(tab);
    }
}

/* Keys that do not fit are left out, starting with the last. */
static void draw_keys(const struct browser *browser, size_t line, size_t columns)
{
    static const char *const sorts[] = {[ORDER_SELF] = "sort (self)",
                                        [ORDER_TOTAL] = "sort (total)",
                                        [ORDER_CALLS] = "sort (calls)"};
    bool is_tree = browser->listing.view.kind->shape == VIEW_TREE;
    const struct {
        const char *key, *action;
    } keys[] = {
        {"q", "quit"},
        {"Space", browser->is_frozen ? "go on" : NULL},
        {"Esc", browser->trail.count > 0 ? "back" : NULL},
        {"Enter", "callers"},
        {"h", browse_holder(browser) != NO_FUNCTION ? "holder" : NULL},
        {"s", is_tree ? NULL : sorts[browser->listing.view.order]},
        {"t", "type"},
        {"m", browser->monitor->is_mine ? "all code" : "mine"},
        {"b", is_tree ? "flat" : "bottom-up"},
        {"Space", browser->is_frozen ? NULL : "hold"},
        {"j/k", "move"},
    };
    size_t column = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!keys[i].action)
            continue;
        if (i > 0 && column + strlen(keys[i].key) + 1 + strlen(keys[i].action) > columns)
            break;
        column = put(line, column, STYLE_BOLD, keys[i].key) + 1;
        column = put(line, column, STYLE_PLAIN, keys[i].action) + 2;
    }
}

struct styled_line {
    char *printable;
    enum style style;
};

typedef ARRAY(struct styled_line) styled_lines;

static void wrap(styled_lines *lines, const struct screen *screen, enum style style,
                 const char *message)
{
    const struct screen plain = {screen->columns < 3 ? 3 : screen->columns, SIZE_MAX, false};
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        out_of_memory();
    screen_say(stream, &plain, style, message);
    if (fclose(stream) != 0)
        out_of_memory();
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (line[0])
            ARRAY_ADD(*lines, (struct styled_line){copy_string(line), style});
    free(text);
}

/* Draws as many of the lines as there is room for, and frees them. */
static void put_lines(styled_lines *lines, const struct screen *screen, size_t first, size_t room)
{
    static const char more[] = " ...";
    size_t last_place = screen->columns > strlen(more) ? screen->columns - strlen(more) : 0;
    for (size_t i = 0; i < lines->count; i++) {
        const struct styled_line *line = &lines->items[i];
        size_t after = i < room ? put(first + i, 0, line->style, line->printable) : 0;
        if (i + 1 == room && room < lines->count)
            put(first + i, after < last_place ? after : last_place, line->style, more);
        free(line->printable);
    }
    free(lines->items);
}

/* Returns how many lines the figures take. */
static size_t draw_figures(const struct browser *browser, const struct caption *caption,
                           const struct screen *screen, size_t line)
{
    size_t room = (screen->lines >= FOR_FIGURES) + (screen->lines >= FOR_MORE_FIGURES);
    char *text = format_string("%s%s", browser->is_frozen ? "Held. " : "", caption->figures);
    styled_lines lines = {0};
    wrap(&lines, screen, browser->is_frozen ? STYLE_YELLOW : STYLE_PLAIN, text);
    put_lines(&lines, screen, line, room);
    free(text);
    return room;
}

/* Draws the losses, the messages and the other remarks above `end`. Returns their first line. */
static size_t draw_remarks(const struct caption *caption, const struct screen *screen, size_t end)
{
    remarks messages = {0};
    styled_lines lines = {0};
    captured_stderr_add_recent(&messages);
    size_t next = 0;
    for (; next < caption->remarks.count && caption->remarks.items[next].flags & REMARK_WARNS;
         next++)
        wrap(&lines, screen, STYLE_YELLOW, caption->remarks.items[next].text);
    for (size_t i = 0; i < messages.count; i++)
        wrap(&lines, screen, STYLE_YELLOW, messages.items[i].text);
    for (; next < caption->remarks.count; next++)
        wrap(&lines, screen, STYLE_FAINT, caption->remarks.items[next].text);
    size_t room = screen->lines < FOR_REMARKS ? 0 : screen->lines / LINES_PER_REMARK;
    size_t count = lines.count < room ? lines.count : room;
    put_lines(&lines, screen, end - count, count);
    remarks_free(&messages);
    return end - count;
}

/* Columns only grow, and the names always take the rest, so the layout does not jump. */
static void lay_out(struct table *table, size_t *widest, size_t columns)
{
    size_t count = table->column_count;
    for (size_t i = 0; i < table->cells.count; i++)
        if (table->cells.items[i].width > widest[i % count])
            widest[i % count] = table->cells.items[i].width;
    for (size_t i = 0; i < count; i++)
        if (widest[i] > table->widths[i])
            table->widths[i] = widest[i];
    table->widths[count - 1] = columns;
    table_lay_out(table, columns);
}

/* `row` 0 has the titles. */
static void draw_row(const struct table *table, size_t row, size_t line, size_t underlined)
{
    for (size_t i = 0, column = 0; i < table->column_count; i++) {
        size_t number = row * table->column_count + i;
        size_t padding;
        if (table->widths[i] == 0)
            continue;
        char *text = table_fit_cell(table, number, &padding);
        terminal_put(line, column + (table->columns[i].is_text ? 0 : padding),
                     table->cells.items[number].style, i == underlined, text);
        column += table->widths[i] + TABLE_GAP;
        free(text);
    }
}

static void draw_table(struct browser *browser, const struct screen *screen, size_t line,
                       size_t end)
{
    const struct place *place = &browser->place;
    bool has_titles = screen->lines >= FOR_TITLES;
    browse_set_page(browser, end - line - has_titles);
    struct table table = listing_table(&browser->listing, place->first, browser->page);
    lay_out(&table, browser->widths, screen->columns);
    if (has_titles)
        draw_row(&table, 0, line++, browser->listing.view.order - ORDER_SELF);
    for (size_t i = 0; (i + 1) * table.column_count < table.cells.count; i++) {
        draw_row(&table, i + 1, line + i, SIZE_MAX);
        if (place->first + i == place->cursor)
            terminal_highlight(line + i);
    }
    table_free(&table);
}

void draw(struct browser *browser)
{
    struct screen screen = terminal_begin();
    struct caption caption = caption_of(browser->monitor, screen.columns);
    size_t line = 0;
    size_t end = screen.lines;
    if (screen.lines >= FOR_TITLE)
        put(line++, 0, STYLE_BOLD, caption.title);
    line += draw_figures(browser, &caption, &screen, line);
    if (screen.lines >= FOR_TYPES)
        draw_types(browser, line++, screen.columns);
    if (screen.lines >= FOR_KEYS)
        draw_keys(browser, --end, screen.columns);
    draw_table(browser, &screen, line, draw_remarks(&caption, &screen, end));
    terminal_show();
    caption_free(&caption);
}
