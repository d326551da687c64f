#include "tool/report/view.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/model/processes.h"
#include "tool/model/tree.h"

#include <assert.h>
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

struct view view_new(enum view_kind kind, const struct profile *profile,
                     const struct sample_type *type)
{
    const struct sample_type *other = kind < VIEW_TREE ? view_clock_of(profile) : NULL;
    return (struct view){kind,
                         profile,
                         type,
                         amount_seconds_in(type->unit) > 0 ? type : other,
                         .top = SIZE_MAX,
                         .depth = SIZE_MAX,
                         .whole_total = type->total};
}

static struct row new_row(const char *name, const char *module, const char *file, uint32_t line)
{
    return (struct row){name, module, file, "", line, .pid = ABSENT, .tid = ABSENT, .rank = ABSENT};
}

static struct row function_row(const struct profile *profile, uint32_t number)
{
    const struct function *function = &profile->functions.items[number];
    struct row row = new_row(function->name, profile_module_name(profile, function), function->file,
                             function->line);
    row.function = row.callee = number;
    return row;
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
    int order = COMPARE(a->waits.is_idle, b->waits.is_idle);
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

static int by_self(const void *left, const void *right)
{
    int order =
        COMPARE(((const struct row *)right)->cost.self, ((const struct row *)left)->cost.self);
    return order ? order : heaviest_first(left, right);
}

static int by_total(const void *left, const void *right)
{
    int order =
        COMPARE(((const struct row *)right)->cost.total, ((const struct row *)left)->cost.total);
    return order ? order : heaviest_first(left, right);
}

static int by_calls(const void *left, const void *right)
{
    int order =
        COMPARE(((const struct row *)right)->cost.calls, ((const struct row *)left)->cost.calls);
    return order ? order : heaviest_first(left, right);
}

void view_arrange(struct view *view, size_t first)
{
    static int (*const orders[])(const void *, const void *) = {heaviest_first, by_self, by_total,
                                                                by_calls};
    size_t count = view->rows.count - first;
    if (count > 0)
        sort(view->rows.items + first, count, sizeof(struct row), orders[view->order]);
    if (count > view->top)
        view->rows.count = first + view->top;
}

/* Returns the number of the row of the frame's line or module, which it adds if it is new. */
static uint32_t row_of_frame(struct view *view, struct keys *groups, const struct frame *frame)
{
    const struct function *function = &view->profile->functions.items[frame->function];
    struct row row = function_row(view->profile, frame->function);
    uint64_t key[] = {frame->function, 0, 0};
    if (view->kind == BY_LINE) {
        key[1] = (uintptr_t)(row.file = frame->file);
        key[2] = row.line = frame->line;
    } else if (view->kind == BY_MODULE && function->kind != FUNCTION_SPECIAL) {
        const struct module *module = &view->profile->modules.items[function->module];
        row = new_row(function->module == NO_MODULE ? "[none]" : module->name, "", module->path, 0);
        key[0] = UINT64_MAX - function->module;
    }
    uint32_t number = keys_add(groups, key, sizeof key);
    if (number == view->rows.count)
        ARRAY_ADD(view->rows, row);
    return number;
}

static void add_frame_rows(struct view *view)
{
    const struct profile *profile = view->profile;
    struct keys groups = {0};
    uint32_t *row_of = allocate(profile->frames.count, sizeof *row_of);
    for (uint32_t i = 0; view->kind == BY_FUNCTION && i < profile->functions.count; i++)
        ARRAY_ADD(view->rows, function_row(profile, i));
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        row_of[i] =
            view->kind == BY_FUNCTION ? frame->function : row_of_frame(view, &groups, frame);
    }
    struct cost *costs = summary_by_group(profile, view->type, row_of, view->rows.count);
    struct cost *times = view->clock && view->clock != view->type
                             ? summary_by_group(profile, view->clock, row_of, view->rows.count)
                             : NULL;
    for (size_t i = 0; i < view->rows.count; i++)
        set_costs(view, &view->rows.items[i], costs[i], times ? times[i] : costs[i]);
    free(times);
    free(costs);
    free(row_of);
    keys_free(&groups);
}

/* A thread that was renamed is one row. Threads that have no tid were summed by name. */
static uint32_t row_of_tags(struct view *view, struct keys *groups, const struct tags *tags)
{
    struct row row = new_row(NAME_UNKNOWN, "", "", 0);
    uint64_t key[] = {row.pid = tags->pid, row.rank = tags->rank, 0, 0};
    if (view->kind == BY_THREAD) {
        key[2] = row.tid = tags->tid;
        key[3] = tags->tid == ABSENT ? (uintptr_t)tags->thread : 0;
    }
    uint32_t number = keys_add(groups, key, sizeof key);
    if (number == view->rows.count)
        ARRAY_ADD(view->rows, row);
    assert(number < view->rows.count);
    if (view->kind == BY_THREAD && tags->thread[0])
        view->rows.items[number].name = tags->thread;
    return number;
}

static void name_program(struct row *row, const struct process *process)
{
    row->file = process->path;
    row->name = process->path[0] ? text_file_name(process->path) : NAME_UNKNOWN;
}

/* These two add rows, and set `row_of` for each sample. */

static void group_by_tags(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    struct keys groups = {0};
    struct processes processes = processes_of(profile);
    uint32_t *row_of_tag = allocate(profile_tags_count(profile), sizeof *row_of_tag);
    struct thread_waits *waits =
        view->kind == BY_THREAD && waits_are_in(view->type) ? waits_by_tags(profile) : NULL;
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        row_of_tag[i] = row_of_tags(view, &groups, profile_tags(profile, i));
        struct row *row = &view->rows.items[row_of_tag[i]];
        if (waits)
            row->waits = waits[i];
        if (view->kind == BY_PROCESS) {
            name_program(row, &processes.list[processes.of_tags[i]]);
            row->command = processes.list[processes.of_tags[i]].command;
        }
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        row_of[i] = row_of_tag[profile->samples.items[i].tags];
    free(waits);
    free(row_of_tag);
    processes_free(&processes);
    keys_free(&groups);
}

static void group_by_program(struct view *view, uint32_t *row_of)
{
    const struct profile *profile = view->profile;
    struct keys paths = {0};
    struct keys runs = {0};
    struct processes processes = processes_of(profile);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct process *process = &processes.list[processes.of_sample[i]];
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        row_of[i] = keys_add(&paths, &process->path, sizeof process->path);
        if (row_of[i] == view->rows.count)
            ARRAY_ADD(view->rows, new_row("", "", "", 0));
        assert(row_of[i] < view->rows.count);
        name_program(&view->rows.items[row_of[i]], process);
        int64_t run[] = {row_of[i], tags->pid, tags->rank};
        size_t known = runs.list.count;
        view->rows.items[row_of[i]].processes += keys_add(&runs, run, sizeof run) == known;
    }
    processes_free(&processes);
    keys_free(&runs);
    keys_free(&paths);
}

static void add_sample_rows(struct view *view)
{
    const struct profile *profile = view->profile;
    const struct sample_type *calls =
        view->kind != BY_THREAD ? profile_find_type(profile, TYPE_CALLS) : NULL;
    uint32_t *row_of = allocate(profile->samples.count, sizeof *row_of);
    (view->kind == BY_PROGRAM ? group_by_program : group_by_tags)(view, row_of);
    struct cost *costs = allocate(view->rows.count, sizeof *costs);
    struct cost *times = allocate(view->rows.count, sizeof *times);
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint32_t row = row_of[i];
        amount_add(&costs[row].self, view->type->values[i]);
        amount_add(&costs[row].calls, calls ? calls->values[i] : 0);
        amount_add(&times[row].self, view->clock ? view->clock->values[i] : 0);
        costs[row].total = costs[row].self;
        times[row].total = times[row].self;
    }
    for (size_t i = 0; i < view->rows.count; i++)
        set_costs(view, &view->rows.items[i], costs[i], times[i]);
    free(times);
    free(costs);
    free(row_of);
}

static void add_syscall_rows(struct view *view)
{
    struct keys names = {0};
    for (size_t i = 0; i < view->profile->samples.count; i++) {
        const char *name = waits_cause(view->profile, i);
        uint32_t number = keys_add(&names, name, strlen(name));
        if (number == view->rows.count)
            ARRAY_ADD(view->rows, new_row(name, "", "", 0));
        assert(number < view->rows.count);
        struct cost cost = view->rows.items[number].cost;
        amount_add(&cost.self, view->type->values[i]);
        cost.total = cost.self;
        set_costs(view, &view->rows.items[number], cost, cost);
    }
    keys_free(&names);
}

struct view view_by(enum view_kind kind, const struct profile *profile,
                    const struct sample_type *type)
{
    struct view view = view_new(kind, profile, type);
    if (kind == BY_THREAD || kind == BY_PROCESS || kind == BY_PROGRAM)
        add_sample_rows(&view);
    else if (kind == BY_SYSCALL)
        add_syscall_rows(&view);
    else
        add_frame_rows(&view);
    size_t kept = 0;
    for (size_t i = 0; i < view.rows.count; i++) {
        const struct row *row = &view.rows.items[i];
        if (row->cost.total || row->cost.calls || row->total_seconds > 0)
            view.rows.items[kept++] = *row;
    }
    view.rows.count = kept;
    view_arrange(&view, 0);
    return view;
}

struct row *view_add_function(struct view *view, uint32_t function, struct cost cost)
{
    struct row row = function_row(view->profile, function);
    set_costs(view, &row, cost, cost);
    ARRAY_ADD(view->rows, row);
    return &view->rows.items[view->rows.count - 1];
}

/* The top of a tree is its heaviest nodes. None is heavier than its parent, so they hang together.
 */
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

static bool note_total(const struct tree_node *node, void *context)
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
    struct row row = function_row(state->view->profile, node->function);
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
    if (view->kind != VIEW_TREE)
        return;
    struct tree_visit state = {view, .visit = visit, .context = context};
    if (view->top != SIZE_MAX)
        tree_walk(view->profile, view->type, note_total, &state);
    keep_top_totals(&state);
    for (size_t i = 0; i < state.totals.count; i++)
        state.ties += state.totals.items[i] == state.least;
    free(state.totals.items);
    tree_walk(view->profile, view->type, visit_node, &state);
}
