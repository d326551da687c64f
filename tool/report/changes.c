#include "tool/report/changes.h"

#include "tool/base/amount.h"
#include "tool/report/matching.h"
#include "tool/report/namesakes.h"
#include "tool/report/table.h"

#include <math.h>
#include <string.h>

enum { OTHER_LINES = 8, FEWEST_ROWS = 5 };

static int largest_first(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int order = COMPARE(llabs(b->new - b->old), llabs(a->new - a->old));
    return order ? order : strcmp(a->name, b->name);
}

struct changes changes_between(const struct profile *old, const struct sample_type *old_type,
                               const struct profile *new, const struct sample_type *new_type)
{
    matches found = matching_functions((const struct profile *[]){old, new},
                                       (const struct sample_type *[]){old_type, new_type});
    struct namesake *names = allocate(found.count, sizeof *names);
    for (size_t i = 0; i < found.count; i++)
        names[i] = (struct namesake){found.items[i].function, found.items[i].module, NULL};
    namesakes_label(names, found.count, false);

    struct changes changes = {.old = old_type, .new = new_type};
    for (size_t i = 0; i < found.count; i++) {
        const int64_t *weights = found.items[i].weights;
        if (weights[OLD] != weights[NEW])
            ARRAY_ADD(changes.list, (struct change){keys_intern(&changes.names, names[i].label),
                                                    weights[OLD], weights[NEW]});
    }
    sort(changes.list.items, changes.list.count, sizeof(struct change), largest_first);
    namesakes_free(names, found.count);
    free(found.items);
    return changes;
}

void changes_free(struct changes *changes)
{
    free(changes->list.items);
    keys_free(&changes->names);
}

/* In whole millionths of a percent, so that growth of exactly the limit passes. */
static bool is_over(const struct changes *changes, const struct change *change, double limit)
{
    return limit >= 0 && (long double)(change->new - change->old) * 1e8L >
                             roundl(limit * 1e6L) * (long double)changes->old->total;
}

static struct amount_text with_sign(int64_t growth, struct amount_text size)
{
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%s%.38s",
             growth > 0   ? "+"
             : growth < 0 ? "-"
                          : "",
             size.text);
    return result;
}

static void add_row(struct table *table, const struct changes *changes, const struct change *change,
                    const char *mark)
{
    const char *unit = changes->old->unit;
    int64_t growth = change->new - change->old;
    enum style style = growth > 0 ? STYLE_RED : growth < 0 ? STYLE_GREEN : STYLE_PLAIN;
    struct amount_text share = amount_format_share(llabs(growth), changes->old->total);
    table_add_cell(table, STYLE_PLAIN, amount_format((double)change->old, unit).text);
    table_add_cell(table, STYLE_PLAIN, amount_format((double)change->new, unit).text);
    table_add_cell(table, style,
                   with_sign(growth, amount_format((double)llabs(growth), unit)).text);
    table_add_cell(table, style, changes->old->total ? with_sign(growth, share).text : "");
    char *name = format_string("%s%s", change->name, mark);
    table_add_cell(table, mark[0] ? STYLE_BOLD : STYLE_PLAIN, name);
    free(name);
}

static void say(FILE *stream, const struct screen *screen, enum style style, char *text)
{
    screen_say(stream, screen, style, text);
    free(text);
}

size_t changes_print(const struct changes *changes, double limit, FILE *stream)
{
    struct screen screen = screen_of(stream);
    struct table table = {0};
    table_add_column(&table, (struct table_column){"old", false, 3});
    table_add_column(&table, (struct table_column){"new", false, 3});
    table_add_column(&table, (struct table_column){"change", false, 0});
    table_add_column(&table, (struct table_column){"of old total", false, 4});
    table_add_column(&table, (struct table_column){"function", true, 0});
    add_row(&table, changes, &(struct change){"[all]", changes->old->total, changes->new->total},
            "");
    size_t over = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < changes->list.count; i++) {
        const struct change *change = &changes->list.items[i];
        bool fails = is_over(changes, change, limit);
        over += fails;
        if (fails || i < FEWEST_ROWS || i + OTHER_LINES < screen.lines)
            add_row(&table, changes, change, fails ? "  <- over the limit" : "");
        else
            left_out++;
    }

    say(stream, &screen, STYLE_BOLD,
        format_string("%s: %zu function%s changed", changes->old->name, changes->list.count,
                      changes->list.count == 1 ? "" : "s"));
    fputc('\n', stream);
    table_finish(&table, stream, &screen);
    if (left_out > 0 || limit >= 0)
        fputc('\n', stream);
    if (left_out > 0)
        say(stream, &screen, STYLE_FAINT,
            format_string("%zu more rows: pipe the output to see all.", left_out));
    if (limit >= 0)
        say(stream, &screen, over ? STYLE_RED : STYLE_GREEN,
            format_string("%zu function%s grew by more than %g%% of the old total.", over,
                          over == 1 ? "" : "s", limit));
    return over;
}
