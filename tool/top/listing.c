#include "tool/top/listing.h"

#include "tool/base/amount.h"
#include "tool/report/callers.h"

#include <math.h>

/* Columns are as wide as "100.0%" and "99.9 ms" from the start, so that they seldom move. */
enum { SHARE_WIDTH = 6, AMOUNT_WIDTH = 7 };

/* Whole stacks would leave a screen no room for a second function. */
enum { TREE_LEVELS = 4, LIGHTEST_BRANCH = 200 };

static const struct {
    enum type_id type;
    const char *title;
    bool is_rate;
    unsigned drop_order;
} extras[LISTING_EXTRAS] = {
    {TYPE_WAIT, "wait/s", true, 5},
    {TYPE_ALLOC_SPACE, "alloc/s", true, 4},
    {TYPE_INUSE_SPACE, "in use", false, 3},
};

static const struct amount_text none = {"-"};

static void add_functions(struct listing *listing)
{
    struct view *view = &listing->view;
    const struct profile *profile = view->profile;
    size_t count = profile->functions.count;
    uint32_t *function_of = allocate(profile->frames.count, sizeof *function_of);
    for (size_t i = 0; i < profile->frames.count; i++)
        function_of[i] = profile->frames.items[i].function;
    for (size_t i = 0; i < LISTING_EXTRAS; i++) {
        const struct sample_type *type = profile_find_type(profile, extras[i].type);
        listing->extras[i].type = type;
        listing->extras[i].costs =
            type ? summary_by_group(profile, type, function_of, count) : NULL;
    }
    struct cost *costs = summary_by_group(profile, view->type, function_of, count);
    for (uint32_t function = 0; function < count; function++) {
        bool has_part = costs[function].total || costs[function].calls;
        for (size_t i = 0; i < LISTING_EXTRAS; i++)
            has_part |= listing->extras[i].costs && listing->extras[i].costs[function].total;
        if (has_part)
            view_add_function(view, function, costs[function]);
    }
    view_arrange(view, 0);
    free(costs);
    free(function_of);
}

static void add_branch(const struct row *row, void *context)
{
    struct view *view = context;
    if (row->cost.total >= view->type->total / LIGHTEST_BRANCH)
        ARRAY_ADD(view->rows, *row);
}

static void add_bottom_up(struct view *view)
{
    struct view tree = *view;
    tree.depth = TREE_LEVELS;
    view_visit(&tree, add_branch, view);
}

struct listing listing_of(const struct monitor *monitor, struct listing_choice choice)
{
    const struct view_kind *kind = choice.subject != NO_FUNCTION ? &view_callers
                                   : choice.is_bottom_up         ? &view_bottom_up
                                                                 : VIEW_BY_FUNCTION;
    const struct sample_type *type = monitor_type(monitor);
    struct listing listing = {monitor, .view = {.kind = kind}};
    if (type)
        listing.view = view_new(kind, monitor->profile, type);
    listing.view.order = kind == &view_bottom_up                               ? ORDER_SELF
                         : kind == &view_callers && choice.order == ORDER_SELF ? ORDER_TOTAL
                                                                               : choice.order;
    if (!type)
        return listing;
    if (kind == VIEW_BY_FUNCTION)
        add_functions(&listing);
    else if (kind == &view_bottom_up)
        add_bottom_up(&listing.view);
    else
        callers_add_function(&listing.view, choice.subject);
    if (choice.marks_inlining)
        listing.copies = view_costs_by_copy(&listing.view);
    return listing;
}

struct listing listing_at_start(const struct monitor *monitor)
{
    return listing_of(monitor, (struct listing_choice){NO_FUNCTION, monitor->options->is_bottom_up,
                                                       ORDER_SELF, false});
}

void listing_free(struct listing *listing)
{
    free(listing->copies);
    for (size_t i = 0; i < LISTING_EXTRAS; i++)
        free(listing->extras[i].costs);
    free(listing->view.rows.items);
}

static double per_second(const struct view *view, int64_t amount)
{
    return (double)amount * 1e9 / fmax(1, (double)view->profile->duration_ns);
}

static struct amount_text call_rate(const struct view *view, int64_t calls)
{
    double rate = per_second(view, calls);
    struct amount_text result = calls ? (struct amount_text){"<0.1"} : none;
    if (rate >= 9.95)
        return amount_format(round(rate), UNIT_COUNT);
    if (rate >= 0.05)
        snprintf(result.text, sizeof result.text, "%.1f", rate);
    return result;
}

static struct amount_text share(const struct view *view, int64_t weight)
{
    return weight ? amount_format_share(weight, view->type->total) : none;
}

static struct amount_text extra_figure(const struct listing *listing, size_t extra,
                                       uint32_t function)
{
    int64_t total = listing->extras[extra].costs[function].total;
    double value = extras[extra].is_rate ? per_second(&listing->view, total) : (double)total;
    return total ? amount_format(value, listing->extras[extra].type->unit) : none;
}

static void add_figure(struct table *table, enum style style, struct amount_text figure)
{
    table_add_cell(table, figure.text[0] == none.text[0] ? STYLE_FAINT : style, figure.text);
}

static const char *inlining_of(const struct listing *listing, const struct row *row)
{
    if (listing->copies && listing->view.kind->shape != VIEW_TREE)
        return view_inlining(listing->copies, row->function);
    return listing->copies && row->is_inlined ? " [inlined]" : "";
}

static void add_row(struct table *table, const struct listing *listing, const struct row *row)
{
    static const char *const marks[] = {"", "  from ", "  to   "};
    const struct view *view = &listing->view;
    int64_t whole = view->type->total;
    enum style heat = row->cost.self > whole / 5    ? STYLE_RED
                      : row->cost.self > whole / 20 ? STYLE_YELLOW
                                                    : STYLE_PLAIN;
    bool is_tree = view->kind->shape == VIEW_TREE;
    add_figure(table, heat, share(view, is_tree ? row->cost.total : row->cost.self));
    if (!is_tree) {
        add_figure(table, STYLE_PLAIN, share(view, row->cost.total));
        add_figure(table, STYLE_PLAIN, call_rate(view, row->cost.calls));
    }
    for (size_t i = 0; i < LISTING_EXTRAS; i++)
        if (listing->extras[i].type)
            add_figure(table, STYLE_PLAIN, extra_figure(listing, i, row->function));
    table_add_cell(table, STYLE_FAINT, row->module[0] ? row->module : none.text);
    char *name = format_string("%*s%s%s%s", 2 * (int)row->depth, "", marks[row->relation],
                               listing->monitor->labels[row->function].display_name,
                               inlining_of(listing, row));
    bool is_subject = view->kind->shape == VIEW_CALLERS && row->relation == RELATION_SELF;
    table_add_cell(table, is_subject ? STYLE_BOLD : STYLE_PLAIN, name);
    free(name);
}

static void add_column(struct table *table, const char *title, size_t width, unsigned drop_order)
{
    table->widths[table->column_count] = width;
    table_add_column(table, (struct table_column){title, false, drop_order});
}

struct table listing_table(const struct listing *listing, size_t first, size_t count)
{
    const struct view *view = &listing->view;
    struct table table = {0};
    /* The column that the rows are sorted by stays on the narrowest screen. */
    add_column(&table, "self", SHARE_WIDTH, view->order == ORDER_SELF ? 0 : 7);
    if (view->kind->shape != VIEW_TREE) {
        add_column(&table, "total", SHARE_WIDTH, view->order == ORDER_TOTAL ? 0 : 6);
        add_column(&table, "calls/s", AMOUNT_WIDTH, view->order == ORDER_CALLS ? 0 : 8);
    }
    for (size_t i = 0; i < LISTING_EXTRAS; i++)
        if (listing->extras[i].type)
            add_column(&table, extras[i].title, AMOUNT_WIDTH, extras[i].drop_order);
    table_add_column(&table, (struct table_column){"module", true, 2});
    table_add_column(&table, (struct table_column){view->kind->title, true, 0});
    for (size_t i = first; i < view->rows.count && i - first < count; i++)
        add_row(&table, listing, &view->rows.items[i]);
    return table;
}
