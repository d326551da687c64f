#include "tool/report/spans.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/model/moments.h"
#include "tool/report/remarks.h"

#include <string.h>

enum { MOST_HISTOGRAMS = 3, MOST_BARS = 10, BAR_WIDTH = 30 };

struct span {
    const char *name;
    int64_t ns;
};

typedef ARRAY(struct span) span_list;

static int by_name_and_duration(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    return a->name != b->name ? strcmp(a->name, b->name) : COMPARE(a->ns, b->ns);
}

/* Those of one name, or with NULL all. */
static span_list spans_of(const struct profile *profile, const char *name)
{
    span_list list = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (tags_are_of_span(tags) && (!name || tags->marker == name))
            ARRAY_ADD(list, (struct span){tags->marker, tags->duration});
    }
    sort(list.items, list.count, sizeof *list.items, by_name_and_duration);
    return list;
}

/* The shortest duration that so many percent of the spans do not exceed. */
static int64_t percentile(const struct span *first, size_t count, size_t percent)
{
    return first[(count * percent + 99) / 100 - 1].ns;
}

void spans_group(struct view *view, uint32_t *row_of)
{
    (void)row_of;
    span_list list = spans_of(view->profile, NULL);
    for (size_t i = 0, count; i < list.count; i += count) {
        const struct span *first = &list.items[i];
        struct row row = view_row(first->name);
        for (count = 0; i + count < list.count && first[count].name == first->name; count++)
            amount_add(&row.cost.self, first[count].ns);
        row.cost.total = row.cost.self;
        row.self_seconds = row.total_seconds = (double)row.cost.self / 1e9;
        row.spans = (struct span_figures){(int64_t)count, percentile(first, count, 50),
                                          percentile(first, count, 90),
                                          percentile(first, count, 99), first[count - 1].ns};
        ARRAY_ADD(view->rows, row);
    }
    free(list.items);
}

const char *spans_choose_type(const struct profile *profile, const char *typed)
{
    span_list list = spans_of(profile, NULL);
    free(list.items);
    if (list.count == 0)
        fatal("--by span: " NO_SPANS_TEXT);
    return typed;
}

static struct amount_text length_of(int64_t ns)
{
    return amount_format((double)ns, UNIT_NANOSECONDS);
}

/* The bounds of bars are 1, 2, 5, 10, 20 and so on. With `is_coarse` they are 1, 10, 100. */
static int64_t bound_above(int64_t ns, bool is_coarse)
{
    int64_t power = 1;
    while (power <= ns / 10)
        power *= 10;
    return ns == 0                        ? 1
           : power > INT64_MAX / 10       ? INT64_MAX
           : is_coarse || ns >= 5 * power ? 10 * power
                                          : (ns >= 2 * power ? 5 : 2) * power;
}

struct bar {
    int64_t below_ns;
    size_t count;
};

typedef ARRAY(struct bar) bars;

static bars bars_of(const span_list *list, bool is_coarse)
{
    bars result = {0};
    for (size_t i = 0; i < list->count;) {
        struct bar bar = {
            bound_above(i ? result.items[result.count - 1].below_ns : list->items[0].ns, is_coarse),
            0};
        for (; i < list->count && (list->items[i].ns < bar.below_ns || bar.below_ns == INT64_MAX);
             i++)
            bar.count++;
        ARRAY_ADD(result, bar);
    }
    return result;
}

static void print_histogram(const span_list *list, FILE *stream, const struct screen *screen)
{
    bars all = bars_of(list, false);
    if (all.count > MOST_BARS) {
        free(all.items);
        all = bars_of(list, true);
    }
    size_t most = 1;
    for (size_t i = 0; i < all.count; i++)
        most = MAX(most, all.items[i].count);
    struct table table = {0};
    table_add_column(&table, (struct table_column){"under", false, 0});
    table_add_column(&table, (struct table_column){"count", false, 0});
    char *title = text_printable(list->count ? list->items[0].name : "");
    char *short_title = text_shorten(title, BAR_WIDTH);
    table_add_column(&table, (struct table_column){short_title, true, 0});
    for (size_t i = 0; i < all.count; i++) {
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, '#', (all.items[i].count * BAR_WIDTH + most - 1) / most);
        table_add_cell(&table, STYLE_PLAIN, length_of(all.items[i].below_ns).text);
        table_add_cell(&table, STYLE_PLAIN, amount_format_count((int64_t)all.items[i].count).text);
        table_add_cell(&table, STYLE_FAINT, bar);
    }
    fputc('\n', stream);
    table_finish(&table, stream, screen);
    free(short_title);
    free(title);
    free(all.items);
}

void spans_print(const struct view *view, FILE *stream, const struct screen *screen)
{
    static const struct table_column columns[] = {
        {"count", false, 0}, {"total", false, 2}, {"p50", false, 0}, {"p90", false, 1},
        {"p99", false, 0},   {"max", false, 3},   {"span", true, 0}};
    struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&table, columns[i]);
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct row *row = &view->rows.items[i];
        const int64_t lengths[] = {row->cost.total, row->spans.p50, row->spans.p90, row->spans.p99,
                                   row->spans.max};
        table_add_cell(&table, STYLE_PLAIN, amount_format_count(row->spans.count).text);
        for (size_t k = 0; k < COUNT_OF(lengths); k++)
            table_add_cell(&table, STYLE_PLAIN, length_of(lengths[k]).text);
        table_add_cell(&table, STYLE_PLAIN, row->name);
    }
    table_finish(&table, stream, screen);
    for (size_t i = 0; i < view->rows.count && i < MOST_HISTOGRAMS; i++) {
        span_list list = spans_of(view->profile, view->rows.items[i].name);
        if (list.count > 1)
            print_histogram(&list, stream, screen);
        free(list.items);
    }
}
