#include "tool/report/view.h"

#include "tool/base/amount.h"
#include "tool/model/tree.h"

#include <string.h>

const struct sample_type *view_clock_of(const struct profile *profile)
{
    for (size_t i = 0; i < profile->types.count; i++)
        if (amount_seconds_in(profile->types.items[i].unit) > 0)
            return &profile->types.items[i];
    return NULL;
}

const char *view_waits_in(const struct view *view, const struct row *row)
{
    return row->waits.wait ? view->profile->functions.items[row->waits.caller].name : "";
}

const char *view_holder(const struct view *view, const struct row *row)
{
    bool is_known = row->lock && row->lock->holder != NO_HOLDER;
    return is_known ? view->profile->functions.items[row->lock->holder].name : NULL;
}

struct cost *view_costs_by_copy(const struct view *view)
{
    const struct profile *profile = view->profile;
    uint32_t *copy_of = allocate(profile->frames.count, sizeof *copy_of);
    for (size_t i = 0; i < profile->frames.count; i++)
        copy_of[i] = 2 * profile->frames.items[i].function + profile->frames.items[i].is_inlined;
    struct cost *costs =
        summary_by_group(profile, view->type, copy_of, 2 * profile->functions.count);
    free(copy_of);
    return costs;
}

const char *view_inlining(const struct cost *costs_by_copy, uint32_t function)
{
    const struct cost *copies = &costs_by_copy[2 * function];
    if (copies[1].total == 0)
        return "";
    return copies[0].total || copies[0].calls ? " [partly inlined]" : " [inlined]";
}

struct view view_new(const struct view_kind *kind, const struct profile *profile,
                     const struct sample_type *type)
{
    const struct sample_type *other = view_is_flat(kind) ? view_clock_of(profile) : NULL;
    return (struct view){kind,
                         profile,
                         type,
                         amount_seconds_in(type->unit) > 0 ? type : other,
                         .top = SIZE_MAX,
                         .depth = SIZE_MAX,
                         .whole_total = type->total};
}

struct row view_row(const char *name)
{
    return (struct row){name, "", "", "", .pid = ABSENT, .tid = ABSENT, .rank = ABSENT};
}

struct row view_function_row(const struct profile *profile, uint32_t function)
{
    const struct function *about = &profile->functions.items[function];
    struct row row = view_row(about->name);
    row.module = profile_module_name(profile, about);
    row.file = about->file;
    row.line = about->line;
    row.function = row.callee = function;
    return row;
}

uint32_t view_find_row(struct view *view, const void *key, size_t size, struct row row)
{
    uint32_t number = keys_add(&view->row_keys, key, size);
    if (number == view->rows.count)
        ARRAY_ADD(view->rows, row);
    return number;
}

static void set_costs(const struct view *view, struct row *row, struct cost cost, struct cost time)
{
    double seconds = view->clock ? amount_seconds_in(view->clock->unit) : 0;
    row->cost = cost;
    row->self_seconds = (double)time.self * seconds;
    row->total_seconds = (double)time.total * seconds;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    /* Threads tend to live equally long, so those that did the most come first. */
    int order = COMPARE(a->is_idle, b->is_idle);
    order = order ? order : COMPARE(b->waits.cpu, a->waits.cpu);
    order = order ? order : COMPARE(b->cost.self, a->cost.self);
    order = order ? order : COMPARE(b->cost.total, a->cost.total);
    order = order ? order : COMPARE(b->cost.calls, a->cost.calls);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->module, b->module);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : COMPARE(a->rank, b->rank);
    order = order ? order : COMPARE(a->pid, b->pid);
    return order ? order : COMPARE(a->tid, b->tid);
}

static int in_order(const void *left, const void *right, void *context)
{
    const struct view *view = context;
    const struct cost *a = &((const struct row *)left)->cost;
    const struct cost *b = &((const struct row *)right)->cost;
    int order = view->order == ORDER_SELF    ? COMPARE(b->self, a->self)
                : view->order == ORDER_TOTAL ? COMPARE(b->total, a->total)
                : view->order == ORDER_CALLS ? COMPARE(b->calls, a->calls)
                                             : 0;
    return order ? order : heaviest_first(left, right);
}

void view_arrange(struct view *view, size_t first)
{
    size_t count = view->rows.count - first;
    if (count > 0)
        qsort_r(view->rows.items + first, count, sizeof(struct row), in_order, view);
    if (count > view->top)
        view->rows.count = first + view->top;
}

/* Returns, for free(), each row's cost in one type. */
static struct cost *costs_in(const struct view *view, const struct sample_type *type,
                             const uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    if (view->kind->shape == VIEW_OF_FRAMES)
        return summary_by_group(profile, type, row_of, view->rows.count);
    const struct sample_type *calls =
        view->kind->has & HAS_CALLS ? profile_find_type(profile, TYPE_CALLS) : NULL;
    struct cost *costs = allocate(view->rows.count, sizeof *costs);
    for (size_t i = 0; i < profile->samples.count; i++) {
        if (row_of[i] == NO_ROW)
            continue;
        struct cost *cost = &costs[row_of[i]];
        amount_add(&cost->self, type->values[i]);
        amount_add(&cost->calls, calls ? calls->values[i] : 0);
        cost->total = cost->self;
    }
    return costs;
}

/* Leaves only the rows with weight, time or calls. */
static void weigh_rows(struct view *view, const uint32_t *row_of)
{
    struct cost *costs = costs_in(view, view->type, row_of);
    struct cost *times =
        view->clock && view->clock != view->type ? costs_in(view, view->clock, row_of) : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < view->rows.count; i++) {
        struct row *row = &view->rows.items[i];
        set_costs(view, row, costs[i], times ? times[i] : costs[i]);
        if (row->cost.total || row->cost.calls || row->total_seconds > 0)
            view->rows.items[kept++] = *row;
    }
    view->rows.count = kept;
    free(times);
    free(costs);
}

struct view view_of(const struct view_kind *kind, const struct profile *profile,
                    const struct sample_type *type)
{
    struct view view = view_new(kind, profile, type);
    if (!view_is_flat(kind))
        return view;
    size_t count = kind->shape == VIEW_OF_FRAMES ? profile->frames.count : profile->samples.count;
    uint32_t *row_of = allocate(count, sizeof *row_of);
    kind->group(&view, row_of);
    keys_free(&view.row_keys);
    if (!(kind->has & HAS_SPANS))
        weigh_rows(&view, row_of);
    view_arrange(&view, 0);
    free(row_of);
    return view;
}

struct row *view_add_function(struct view *view, uint32_t function, struct cost cost)
{
    struct row row = view_function_row(view->profile, function);
    set_costs(view, &row, cost, cost);
    ARRAY_ADD(view->rows, row);
    return &view->rows.items[view->rows.count - 1];
}

/* --top shows a tree's heaviest nodes. They are connected, as no node outweighs its parent. */
struct tree_visit {
    const struct view *view;
    ARRAY(int64_t) totals; /* of the heaviest nodes so far */
    int64_t least;         /* the total of the lightest node of the top; 0 if all are in it */
    size_t ties;           /* how many nodes of just that total there is still room for */
    void (*visit)(const struct row *row, void *context);
    void *context;
};

static int largest_first(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)right, *(const int64_t *)left);
}

static void keep_top_totals(struct tree_visit *state)
{
    size_t top = state->view->top;
    if (state->totals.count < top || !state->totals.items)
        return;
    sort(state->totals.items, state->totals.count, sizeof(int64_t), largest_first);
    state->totals.count = top;
    state->least = state->totals.items[top - 1];
}

static bool collect_total(const struct tree_node *node, void *context)
{
    struct tree_visit *state = context;
    if (node->total <= state->least)
        return false;
    ARRAY_ADD(state->totals, node->total);
    if (state->totals.count / 2 >= state->view->top)
        keep_top_totals(state);
    return node->depth < state->view->depth;
}

static bool visit_node(const struct tree_node *node, void *context)
{
    struct tree_visit *state = context;
    if (node->total < state->least || (node->total == state->least && state->ties == 0))
        return false;
    state->ties -= node->total == state->least;
    struct row row = view_function_row(state->view->profile, node->function);
    struct cost cost = {node->self, node->total, 0};
    row.depth = node->depth - 1;
    row.is_inlined = node->is_inlined;
    set_costs(state->view, &row, cost, cost);
    state->visit(&row, state->context);
    return node->depth < state->view->depth;
}

void view_visit(const struct view *view, void (*visit)(const struct row *row, void *context),
                void *context)
{
    for (size_t i = 0; i < view->rows.count; i++)
        visit(&view->rows.items[i], context);
    if (view->kind->shape != VIEW_TREE)
        return;
    struct tree_visit state = {view, .visit = visit, .context = context};
    enum tree_direction direction = view->kind == &view_bottom_up ? TREE_BOTTOM_UP : TREE_TOP_DOWN;
    if (view->top != SIZE_MAX)
        tree_walk(view->profile, view->type, direction, collect_total, &state);
    keep_top_totals(&state);
    for (size_t i = 0; i < state.totals.count; i++)
        state.ties += state.totals.items[i] == state.least;
    free(state.totals.items);
    tree_walk(view->profile, view->type, direction, visit_node, &state);
}
