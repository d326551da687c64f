#include "tool/report/view.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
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

static struct view new_view(enum view_kind kind, const struct profile *profile,
                            const struct sample_type *type)
{
    const struct sample_type *other = kind < VIEW_TREE ? view_clock_of(profile) : NULL;
    return (struct view){
        kind, profile, type, amount_seconds_in(type->unit) > 0 ? type : other, {0}};
}

static struct row new_row(const char *name, const char *module, const char *file, uint32_t line)
{
    return (struct row){name, module, file, line, .pid = ABSENT, .tid = ABSENT, .rank = ABSENT};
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

static void name_processes(struct view *view)
{
    const struct profile *profile = view->profile;
    struct keys pids = {0};
    const char **paths = allocate(profile->processes.count, sizeof *paths);
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        paths[keys_add(&pids, &process->pid, sizeof process->pid)] = process->path;
    }
    for (size_t i = 0; i < view->rows.count; i++) {
        struct row *row = &view->rows.items[i];
        uint32_t number;
        row->file = keys_find(&pids, &row->pid, sizeof row->pid, &number)
                        ? paths[number]
                        : profile->modules.items[profile->executable].path;
        if (row->file && row->file[0])
            row->name = text_file_name(row->file);
    }
    free(paths);
    keys_free(&pids);
}

static void add_tag_rows(struct view *view)
{
    const struct profile *profile = view->profile;
    const struct sample_type *calls =
        view->kind == BY_PROCESS ? profile_find_type(profile, TYPE_CALLS) : NULL;
    struct keys groups = {0};
    uint32_t *row_of = allocate(profile_tags_count(profile), sizeof *row_of);
    struct thread_waits *waits =
        view->kind == BY_THREAD && waits_are_in(view->type) ? waits_by_tags(profile) : NULL;
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        row_of[i] = row_of_tags(view, &groups, profile_tags(profile, i));
        if (waits)
            view->rows.items[row_of[i]].waits = waits[i];
    }
    free(waits);
    struct cost *costs = allocate(view->rows.count, sizeof *costs);
    struct cost *times = allocate(view->rows.count, sizeof *times);
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint32_t row = row_of[profile->samples.items[i].tags];
        amount_add(&costs[row].self, view->type->values[i]);
        amount_add(&costs[row].calls, calls ? calls->values[i] : 0);
        amount_add(&times[row].self, view->clock ? view->clock->values[i] : 0);
        costs[row].total = costs[row].self;
        times[row].total = times[row].self;
    }
    for (size_t i = 0; i < view->rows.count; i++)
        set_costs(view, &view->rows.items[i], costs[i], times[i]);
    if (view->kind == BY_PROCESS)
        name_processes(view);
    free(times);
    free(costs);
    free(row_of);
    keys_free(&groups);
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
    struct view view = new_view(kind, profile, type);
    if (kind == BY_THREAD || kind == BY_PROCESS)
        add_tag_rows(&view);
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
    sort(view.rows.items, kept, sizeof(struct row), heaviest_first);
    return view;
}

static void add_function_row(struct view *view, uint32_t function, struct cost cost,
                             enum relation relation, uint32_t depth)
{
    struct row row = function_row(view->profile, function);
    row.relation = relation;
    row.depth = depth;
    set_costs(view, &row, cost, cost);
    ARRAY_ADD(view->rows, row);
}

struct view view_tree(const struct profile *profile, const struct sample_type *type)
{
    struct view view = new_view(VIEW_TREE, profile, type);
    struct tree tree = tree_of(profile, type);
    for (uint32_t i = TREE_ROOT; (i = tree_next(&tree, i, true)) != TREE_ROOT;) {
        const struct tree_node *node = &tree.nodes.items[i];
        add_function_row(&view, node->function, (struct cost){node->self, node->total, 0},
                         RELATION_SELF, node->depth - 1);
    }
    free(tree.nodes.items);
    return view;
}

static void add_neighbours(struct view *view, const struct summary *summary, uint32_t function,
                           enum relation relation)
{
    size_t first = view->rows.count;
    bool wants_callers = relation == RELATION_CALLER;
    for (size_t i = 0; i < summary->edges.count; i++) {
        const struct edge *edge = &summary->edges.items[i];
        if ((wants_callers ? edge->callee : edge->caller) != function)
            continue;
        add_function_row(view, wants_callers ? edge->caller : edge->callee,
                         (struct cost){0, edge->weight, edge->calls}, relation, 0);
        view->rows.items[view->rows.count - 1].callee = edge->callee;
    }
    if (view->rows.count > first)
        sort(view->rows.items + first, view->rows.count - first, sizeof(struct row),
             heaviest_first);
}

/* Returns the profile's own string for the name that is meant, or NULL. */
static const char *find_name(const struct profile *profile, const char *name, struct error *error)
{
    const char *first = NULL;
    const char *second = NULL;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        if (strcmp(function->name, name) == 0 || (name[0] && !strcmp(function->system_name, name)))
            return function->name;
        if (function->name != first && strstr(function->name, name))
            *(first ? &second : &first) = function->name;
    }
    if (second)
        error_set(error, "more than one function has that in its name, such as %s and %s", first,
                  second);
    else if (!first)
        error_set(error, "no function in the profile has that in its name");
    return second ? NULL : first;
}

bool view_callers(struct view *view, const struct profile *profile, const struct sample_type *type,
                  const char *name, struct error *error)
{
    *view = new_view(VIEW_CALLERS, profile, type);
    const char *found = find_name(profile, name, error);
    if (!found)
        return false;
    struct summary summary = summary_of(profile, type);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        if (profile->functions.items[i].name != found)
            continue;
        add_neighbours(view, &summary, i, RELATION_CALLER);
        add_function_row(view, i, summary.functions[i], RELATION_SELF, 0);
        add_neighbours(view, &summary, i, RELATION_CALLEE);
    }
    summary_free(&summary);
    return true;
}
