#include "tool/report/report.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/report/callers.h"
#include "tool/report/headline.h"
#include "tool/report/namesakes.h"
#include "tool/report/remarks.h"
#include "tool/report/spans.h"
#include "tool/report/table.h"
#include "tool/report/view.h"

#include <inttypes.h>
#include <string.h>

/* Besides rows and remarks: the headline, the titles, two empty lines, "N more" and the prompt. */
enum { OTHER_LINES = 7, FEWEST_ROWS = 5, DEEPEST_INDENT = 40, LIGHTEST_BRANCH = 200 };
enum { WAITS_IN_WIDTH = 32, ROWS_AT_ONCE = 1000, WIDEST_FIGURE = 8 };

enum column {
    SELF,
    SELF_SHARE,
    TOTAL,
    TOTAL_SHARE,
    CPU,
    CALLS,
    PER_CALL,
    PROCESSES,
    RANK,
    PID,
    TID,
    MODULE,
    WAITS_IN,
    HOLDER,
    NAME,
    COLUMNS
};

struct layout {
    const struct view *view;
    bool has[COLUMNS];
    bool marks_inlining; /* not in a pipe, where scripts take the name from the line's end */
    bool has_commands;   /* which take the place of the programs' names */
    struct cost *copies; /* two for each function: its emitted code, and its inlined copies */
    struct namesake *namesakes; /* by function; NULL if the rows are of other things */
};

static void choose_columns(struct layout *layout)
{
    const struct view *view = layout->view;
    bool *has = layout->has;
    bool has_totals =
        view->kind->shape == VIEW_OF_FRAMES && summary_has_stacks(view->profile, view->type);
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct row *row = &view->rows.items[i];
        has[CALLS] |= row->cost.calls > 0 && !view->type->is_arcs;
        has[RANK] |= row->rank != ABSENT;
        has[PID] |= row->pid != ABSENT;
        has[TID] |= row->tid != ABSENT;
        has[MODULE] |= row->module[0] || row->command[0];
        layout->has_commands |= row->command[0] != '\0';
    }
    has[MODULE] |= view->kind->shape == VIEW_TREE && view->profile->modules.count > 1;
    has[PROCESSES] = view->kind->has & HAS_PROCESS_COUNT;
    has[NAME] = true;
    has[HOLDER] = view->kind->has & HAS_HOLDER;
    has[MODULE] |= has[HOLDER];
    has[CPU] = has[WAITS_IN] = view->kind->has & HAS_THREAD && waits_are_in(view->type);
    has[TOTAL] = has[TOTAL_SHARE] = !view_is_flat(view->kind) || has_totals;
    has[SELF] = view_is_flat(view->kind) || (!view->type->is_arcs && view->kind != &view_bottom_up);
    has[SELF_SHARE] = view_is_flat(view->kind);
    has[PER_CALL] = has[CALLS] && view->clock == view->type && view->type->total > 0 &&
                    !view->has_cut_stacks &&
                    (view->kind->has & (HAS_FUNCTION | HAS_LINE)) == HAS_FUNCTION;
}

/* Calls of inlined copies are not counted, so their time is left out. The weight between a caller
 * and a callee cannot be split that way, so it gets no figure if the callee has inlined copies. */
static struct amount_text per_call(const struct layout *layout, const struct row *row)
{
    const struct cost *copies = &layout->copies[2 * row->callee];
    int64_t weight = row->relation == RELATION_SELF ? copies[0].total
                     : copies[1].total              ? 0
                                                    : row->cost.total;
    if (weight == 0 || row->cost.calls == 0)
        return (struct amount_text){""};
    return amount_format((double)weight / (double)row->cost.calls, layout->view->type->unit);
}

static void add_columns(struct table *table, const struct layout *layout)
{
    const struct view *view = layout->view;
    bool is_flat = view_is_flat(view->kind);
    /* From the bottom, each row is a part of the self weight of the function that it is under. */
    const char *total = view->kind == &view_bottom_up ? "self" : "total";
    const struct table_column columns[COLUMNS] = {
        [SELF] = {view->type->is_arcs ? "calls" : "self", false, is_flat ? 0 : 2},
        [SELF_SHARE] = {"%", false, 5},
        [TOTAL] = {view->type->is_arcs ? "calls" : total, false, is_flat ? 6 : 0},
        [TOTAL_SHARE] = {"%", false, is_flat ? 1 : 5},
        [CPU] = {"on CPU", false, 1},
        [CALLS] = {"calls", false, 4},
        [PER_CALL] = {"per call", false, 3},
        [PROCESSES] = {"processes", false, 2},
        [RANK] = {"rank", false, 3},
        [PID] = {"pid", false, 2},
        [TID] = {"tid", false, 4},
        [MODULE] = {layout->has_commands  ? "program"
                    : layout->has[HOLDER] ? "kind"
                                          : "module",
                    true, view->kind == VIEW_BY_FUNCTION ? 2 : 1},
        [WAITS_IN] = {"waits most in", true, 1},
        [HOLDER] = {"held most in", true, 6},
        [NAME] = {layout->has_commands ? "command" : view->kind->title, true, 0},
    };
    for (size_t i = 0; i < COLUMNS; i++)
        if (layout->has[i])
            table_add_column(table, columns[i]);
}

static const char *inlining_of(const struct layout *layout, const struct row *row)
{
    if (!layout->marks_inlining)
        return "";
    if (!layout->copies)
        return row->is_inlined ? " [inlined]" : "";
    return view_inlining(layout->copies, row->function);
}

/* The program's folder would take the room of its arguments. */
static const char *without_folder(const char *command)
{
    const char *slash = command[0] == '\'' ? NULL : memrchr(command, '/', strcspn(command, " "));
    return slash ? slash + 1 : command;
}

static char *name_of(const struct layout *layout, const struct row *row)
{
    static const char *const marks[] = {"", "  from ", "  to   "};
    const struct view *view = layout->view;
    const char *inlining = inlining_of(layout, row);
    if (view->kind->has & HAS_LINE && row->line)
        return format_string("%s:%" PRIu32 "  %s%s", text_file_name(row->file), row->line,
                             row->name, inlining);
    if (view->kind->has & HAS_THREAD)
        return format_string("%s%s", row->title && row->title[0] ? row->title : row->name,
                             row->is_idle ? " (idle)" : "");
    if (row->command[0])
        return copy_string(row->command == row->name ? row->name : without_folder(row->command));
    const char *name =
        layout->namesakes ? layout->namesakes[row->function].display_name : row->name;
    if (row->depth > DEEPEST_INDENT)
        return format_string("%*s%" PRIu32 ": %s%s", DEEPEST_INDENT, "", row->depth, name,
                             inlining);
    if (view->kind->shape != VIEW_CALLERS)
        return format_string("%*s%s%s", (int)row->depth, "", name, inlining);
    char *display_name = callers_display_name(&view->profile->functions.items[row->function], name);
    char *text = format_string("%s%s%s", marks[row->relation], display_name, inlining);
    free(display_name);
    return text;
}

static struct amount_text figure_of(const struct layout *layout, const struct row *row,
                                    enum column column)
{
    const struct view *view = layout->view;
    const struct amount_text none = {""};
    const struct cost *cost = &row->cost;
    const char *unit = view->type->unit;
    int64_t id = column == RANK ? row->rank : column == PID ? row->pid : row->tid;
    struct amount_text number = none;
    switch (column) {
    case SELF:
        return row->relation == RELATION_SELF ? amount_format((double)cost->self, unit) : none;
    case SELF_SHARE: return amount_format_share(cost->self, view->type->total);
    case TOTAL: return amount_format((double)cost->total, unit);
    case TOTAL_SHARE: return amount_format_share(cost->total, view->type->total);
    case CPU: return amount_format((double)row->waits.cpu, unit);
    case CALLS: return cost->calls ? amount_format_count(cost->calls) : none;
    case PROCESSES: return amount_format_count((int64_t)row->processes);
    case PER_CALL: return per_call(layout, row);
    default:
        if (id != ABSENT)
            snprintf(number.text, sizeof number.text, "%" PRId64, id);
        return number;
    }
}

static void add_row(struct table *table, const struct layout *layout, const struct row *row)
{
    const struct view *view = layout->view;
    int64_t whole = view->type->total;
    enum style heat = row->cost.self > whole / 5    ? STYLE_RED
                      : row->cost.self > whole / 20 ? STYLE_YELLOW
                                                    : STYLE_PLAIN;
    for (enum column column = SELF; column < MODULE; column++)
        if (layout->has[column])
            table_add_cell(table, column <= SELF_SHARE ? heat : STYLE_PLAIN,
                           figure_of(layout, row, column).text);
    if (layout->has[MODULE])
        table_add_cell(table, STYLE_FAINT,
                       layout->has_commands ? text_file_name(row->file)
                       : row->lock          ? row->lock->kind
                                            : row->module);
    if (layout->has[WAITS_IN]) {
        char *place = shorten_name(view_waits_in(view, row), WAITS_IN_WIDTH);
        table_add_cell(table, STYLE_PLAIN, place);
        free(place);
    }
    if (layout->has[HOLDER]) {
        const char *holder = view_holder(view, row);
        char *place = shorten_name(holder ? holder : "(not known)", WAITS_IN_WIDTH);
        table_add_cell(table, holder ? STYLE_PLAIN : STYLE_FAINT, place);
        free(place);
    }
    char *name = name_of(layout, row);
    bool is_subject = view->kind->shape == VIEW_CALLERS && row->relation == RELATION_SELF;
    table_add_cell(table, is_subject ? STYLE_BOLD : STYLE_PLAIN, name);
    free(name);
}

struct printer {
    const struct layout *layout;
    FILE *stream;
    const struct screen *screen;
    struct table table;
    size_t most_rows, shown, left_out;
    enum relation last_relation;
};

/* A long tree is printed as it is walked, so its columns need room for rows yet to come. */
static void widen_for_any_row(struct table *table, const struct layout *layout)
{
    const struct view *view = layout->view;
    size_t widest = text_width(amount_format((double)view->type->total, view->type->unit).text);
    size_t name = table->column_count - 1;
    for (size_t i = 0; i < name; i++)
        table->widths[i] = MAX(widest, WIDEST_FIGURE);
    for (size_t i = 0; layout->has[MODULE] && i < view->profile->modules.count; i++) {
        char *module = text_printable(view->profile->modules.items[i].name);
        table->widths[name - 1] = MAX(table->widths[name - 1], text_width(module));
        free(module);
    }
    table->widths[name] = SIZE_MAX / 2;
}

static void put_row(const struct row *row, void *context)
{
    struct printer *printer = context;
    const struct view *view = printer->layout->view;
    /* A report of memory has no use for the rows that only took time. */
    if (view_is_flat(view->kind) && row->cost.total == 0 &&
        (row->cost.calls == 0 || (view->clock != view->type && view->order != ORDER_CALLS)))
        return;
    bool fits_screen = printer->screen->lines != SIZE_MAX && view->top == SIZE_MAX;
    if (fits_screen && (view->kind->shape == VIEW_TREE
                            ? row->cost.total < view->type->total / LIGHTEST_BRANCH
                            : view_is_flat(view->kind) && printer->shown == printer->most_rows)) {
        printer->left_out++;
        return;
    }
    /* An empty line separates the namesakes, each with its callers and callees. */
    if (view->kind->shape == VIEW_CALLERS && printer->last_relation != RELATION_CALLER &&
        row->relation != RELATION_CALLEE)
        table_add_gap(&printer->table);
    printer->last_relation = row->relation;
    add_row(&printer->table, printer->layout, row);
    if (++printer->shown % ROWS_AT_ONCE != 0 || view->kind->shape != VIEW_TREE)
        return;
    if (printer->shown == ROWS_AT_ONCE)
        widen_for_any_row(&printer->table, printer->layout);
    table_flush(&printer->table, printer->stream, printer->screen);
}

/* Returns how many rows there was no room for. */
static size_t put_table(const struct layout *layout, FILE *stream, const struct screen *screen,
                        size_t most_rows)
{
    struct printer printer = {layout, stream, screen, .most_rows = most_rows,
                              .last_relation = RELATION_CALLER};
    printer.table.shorten = layout->has_commands ? shorten_command : NULL;
    add_columns(&printer.table, layout);
    view_visit(layout->view, put_row, &printer);
    table_finish(&printer.table, stream, screen);
    return printer.left_out;
}

static void put_headline(const struct view *view, FILE *stream, const struct screen *screen)
{
    const char *program = view->profile->modules.items[view->profile->executable].name;
    char *figures = headline_of(view->profile, view->type);
    char *usage =
        type_about(view->type)->need == NEEDS_SAMPLING ? headline_usage(view->profile) : NULL;
    char *line = format_string("%s%s%s%s%s", program, program[0] ? ": " : "", figures,
                               usage ? "; " : "", usage ? usage : "");
    free(usage);
    screen_say(stream, screen, STYLE_BOLD, line);
    free(line);
    free(figures);
}

static void add_holder_remarks(remarks *list, const struct view *view)
{
    bool has_known = false;
    bool has_unknown = false;
    for (size_t i = 0; i < view->rows.count; i++)
        *(view_holder(view, &view->rows.items[i]) ? &has_known : &has_unknown) = true;
    if (has_unknown)
        REMARK(list, "unknown_holder", 0,
               "A holder is not known if the lock records none, as with a semaphore, a condition "
               "or readers, or if samples saw it for under half of the waiting.");
    if (has_known)
        REMARK(list, "holders", 0,
               "For the holders' stacks: --sample blocking --tree --lock NAME.");
}

void report_text(const struct view *view, FILE *stream)
{
    const struct sample_type *type = view->type;
    struct screen screen = screen_of(stream);
    struct layout layout = {view, .marks_inlining = screen.columns != SIZE_MAX};
    choose_columns(&layout);
    if (view->kind->has & HAS_FUNCTION)
        layout.namesakes = namesakes_of(view->profile);
    if (layout.namesakes && view->kind->shape != VIEW_TREE)
        layout.copies = view_costs_by_copy(view);
    remarks list = {0};
    struct remark_subject subject = {
        view->profile,     type,
        view->whole_total, view->has_cut_stacks,
        layout.has[CALLS], .may_advise_threads = !(view->kind->has & HAS_THREAD)};
    (view->kind->has & HAS_SPANS ? remarks_add_losses : remarks_add)(&list, &subject);
    if (view->kind->has & HAS_HOLDER)
        add_holder_remarks(&list, view);

    size_t taken = OTHER_LINES;
    for (size_t i = 0; i < list.count; i++)
        taken += 1 + text_width(list.items[i].text) / screen.columns;
    size_t most_rows = screen.lines > taken + FEWEST_ROWS ? screen.lines - taken : FEWEST_ROWS;
    put_headline(view, stream, &screen);
    size_t left_out = 0;
    if (view->kind->has & HAS_SPANS && view->rows.count > 0) {
        fputc('\n', stream);
        spans_print(view, stream, &screen);
    } else if (view->kind->has & (HAS_SPANS | HAS_HOLDER)
                   ? view->rows.count > 0
                   : type->total > 0 || (layout.has[CALLS] && view->clock == type)) {
        fputc('\n', stream);
        left_out = put_table(&layout, stream, &screen, most_rows);
    }
    if (left_out > 0)
        REMARK(&list, "more_rows", 0, "%s more rows: pipe the report to see all.",
               amount_format_count((int64_t)left_out).text);
    if (list.count > 0)
        fputc('\n', stream);
    for (size_t i = 0; i < list.count; i++)
        screen_say(stream, &screen, list.items[i].flags & REMARK_WARNS ? STYLE_YELLOW : STYLE_FAINT,
                   list.items[i].text);
    remarks_free(&list);
    namesakes_free(layout.namesakes, layout.namesakes ? view->profile->functions.count : 0);
    free(layout.copies);
}
