#include "tool/report/diff_print.h"

#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/report/diff_table.h"
#include "tool/report/json.h"
#include "tool/report/table.h"

#include <string.h>

enum { OTHER_LINES = 13, FEWEST_ROWS = 5, CALLER_WIDTH = 40, MARKDOWN_NAME_WIDTH = 100 };

static const char OVER[] = "  <- over the limit";

/* Shortens a name without its OVER mark, so that neither the mark nor the name's end is cut off. */
static char *shorten_marked(const char *printable, size_t width)
{
    enum { LEAST_FOR_NAME = 12, LEAST_CUT = 3 };
    size_t length = strlen(printable);
    if (length < strlen(OVER) || strcmp(printable + length - strlen(OVER), OVER) != 0)
        return shorten_name(printable, width);
    const char *mark = width >= strlen(OVER) + LEAST_FOR_NAME ? OVER : " <-";
    char *name = copy_string(printable);
    name[length - strlen(OVER)] = '\0';
    size_t room = width - strlen(mark);
    char *shortened = shorten_name(name, MAX(room, LEAST_CUT));
    char *marked = format_string("%s%s", shortened, mark);
    free(shortened);
    free(name);
    return marked;
}

static void add_text_row(struct table *table, const struct diff_table *shown,
                         const struct diff_table_row *row)
{
    for (size_t i = 0; i < shown->figure_count; i++) {
        char sign = row->figures[i].text[0];
        enum style style = sign == '+' ? STYLE_RED : sign == '-' ? STYLE_GREEN : STYLE_PLAIN;
        table_add_cell(table, style, row->figures[i].text);
    }
    const struct change *change = row->change;
    if (shown->has_callers) {
        char *printable = text_printable(change->caller_display_name);
        char *caller = shorten_name(printable, CALLER_WIDTH);
        table_add_cell(table, STYLE_FAINT, caller);
        free(caller);
        free(printable);
    }
    char *name = format_string("%s%s", change->display_name, change->is_over ? OVER : "");
    table_add_cell(table, change->is_over ? STYLE_BOLD : STYLE_PLAIN, name);
    free(name);
}

void diff_text(const struct diff *diff, size_t top, FILE *out)
{
    static const unsigned drop_orders[FIGURES] = {2, 2, 0, 5, 1, 4};
    struct screen screen = screen_of(out);
    size_t room =
        screen.lines > OTHER_LINES + FEWEST_ROWS ? screen.lines - OTHER_LINES : FEWEST_ROWS;
    struct diff_table shown = diff_table_of(diff, top, room);
    struct table table = {.shorten = shorten_marked};
    for (size_t i = 0; i < FIGURES && i < shown.figure_count; i++)
        table_add_column(&table, (struct table_column){diff_titles[i], false, drop_orders[i]});
    if (shown.has_callers)
        table_add_column(&table, (struct table_column){"caller", true, 3});
    table_add_column(&table, (struct table_column){"function", true, 0});
    for (size_t i = 0; i < shown.rows.count; i++)
        add_text_row(&table, &shown, &shown.rows.items[i]);

    char *heading = format_string("%s: %s", diff->types[OLD]->name, shown.summary);
    screen_say(out, &screen, STYLE_BOLD, heading);
    free(heading);
    fputc('\n', out);
    table_finish(&table, out, &screen);
    if (shown.remarks.count + shown.verdicts.count > 0)
        fputc('\n', out);
    for (size_t i = 0; i < shown.remarks.count; i++)
        screen_say(out, &screen, STYLE_FAINT, shown.remarks.items[i].text);
    for (size_t i = 0; i < shown.verdicts.count; i++)
        screen_say(out, &screen, shown.verdicts.items[i].fails ? STYLE_RED : STYLE_GREEN,
                   shown.verdicts.items[i].text);
    diff_table_free(&shown);
}

void diff_json(const struct diff *diff, size_t top, FILE *out)
{
    json_start();
    json_t *functions = json_array();
    for (size_t i = 0; i < diff->list.count && (top == 0 || i < top); i++) {
        const struct change *change = &diff->list.items[i];
        json_array_append_new(
            functions,
            json_pack("{sososIsIsIsIso}", "name", json_text(change->match->function.name), "module",
                      json_text(change->match->module), "old", (json_int_t)change->self[OLD], "new",
                      (json_int_t)change->self[NEW], "old_total", (json_int_t)change->total[OLD],
                      "new_total", (json_int_t)change->total[NEW], "caller",
                      json_text(change->caller)));
    }
    json_t *all =
        json_pack("{sososIsIso}", "sample", json_text(diff->types[OLD]->name), "unit",
                  json_text(diff->types[OLD]->unit), "old", (json_int_t)diff->all.self[OLD], "new",
                  (json_int_t)diff->all.self[NEW], "functions", functions);
    json_dumpf(all, out, JSON_INDENT(1));
    fputc('\n', out);
    json_decref(all);
}

/* Prints Markdown inline code, in which nothing is markup, a link or a mention. The fence must be
 * longer than any run of backticks in the text. A bar ends a table's cell even in code, so it is
 * escaped. Renderers disagree about a backslash before an escaped bar, so that is spelt \x5c. */
static void put_code(FILE *out, const char *bytes)
{
    char *printable = text_printable(bytes);
    char *text = shorten_name(printable, MARKDOWN_NAME_WIDTH);
    char fence[MARKDOWN_NAME_WIDTH + 2] = "`";
    for (size_t length = 1; length <= MARKDOWN_NAME_WIDTH && strstr(text, fence); length++)
        fence[length] = '`';
    const char *padding = fence[1] ? " " : "";
    if (text[0]) {
        fprintf(out, "%s%s", fence, padding);
        for (const char *c = text; *c; c++) {
            if (*c == '|')
                fputs(c > text && c[-1] == '\\' ? "x5c\\|" : "\\|", out);
            else
                fputc(*c, out);
        }
        fprintf(out, "%s%s", padding, fence);
    }
    free(text);
    free(printable);
}

static void put_markdown_row(FILE *out, const struct diff_table *shown,
                             const struct diff_table_row *row)
{
    fputs("| ", out);
    put_code(out, row->change->display_name);
    fputs(row->change->is_over ? " **over the limit** |" : " |", out);
    for (size_t i = 0; i < shown->figure_count; i++)
        fprintf(out, " %s |", row->figures[i].text);
    if (shown->has_callers) {
        fputc(' ', out);
        put_code(out, row->change->caller_display_name);
        fputs(" |", out);
    }
    fputc('\n', out);
}

void diff_markdown(const struct diff *diff, size_t top, FILE *out)
{
    struct diff_table shown = diff_table_of(diff, top, DIFF_USUAL_ROWS);
    fputs("### Profile of ", out);
    put_code(out, diff->types[OLD]->name);
    fprintf(out, ": %s\n\n", shown.summary);
    if (shown.verdicts.count > 0) {
        fputs(shown.fails ? "**Failed.**" : "**Passed.**", out);
        for (size_t i = 0; i < shown.verdicts.count; i++)
            fprintf(out, " %s", shown.verdicts.items[i].text);
        fputs("\n\n", out);
    }
    fputs("| function |", out);
    for (size_t i = 0; i < shown.figure_count; i++)
        fprintf(out, " %s |", diff_titles[i]);
    fputs(shown.has_callers ? " caller |\n|:--|" : "\n|:--|", out);
    for (size_t i = 0; i < shown.figure_count; i++)
        fputs("--:|", out);
    fputs(shown.has_callers ? ":--|\n" : "\n", out);
    for (size_t i = 0; i < shown.rows.count; i++)
        put_markdown_row(out, &shown, &shown.rows.items[i]);
    for (size_t i = 0; i < shown.remarks.count; i++)
        fprintf(out, "\n%s\n", shown.remarks.items[i].text);
    diff_table_free(&shown);
}
