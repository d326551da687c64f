#include "tool/annotate/listing.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/report/table.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_UNFOLDED = 60, CONTEXT_ROWS = 2, FEWEST_FOLDED = 3, TAB_COLUMNS = 8 };
enum { COLD_SHARE = 200, HOT_SHARE = 10 }; /* as in "a tenth of the function" */

/* A line or an instruction. */
struct unit {
    struct cost cost;
    size_t place; /* in its list */
};

typedef ARRAY(struct unit) units;

struct printer {
    struct listings *listings;
    const struct listing *listing;
    struct screen screen;
    struct table table;
    bool shows_calls;
    struct cost least;  /* less than this is cold */
    struct stack chain; /* of the last instruction that was shown */
};

static void add_row(struct printer *printer, struct cost cost, enum style style, const char *place,
                    const char *text)
{
    const char *unit = printer->listings->type->unit;
    int64_t hot = printer->listing->cost.total / HOT_SHARE;
    struct table *table = &printer->table;
    table_add_cell(table, cost.self > hot ? STYLE_RED : style,
                   cost.self ? amount_format((double)cost.self, unit).text : "");
    table_add_cell(table, cost.total > hot ? STYLE_YELLOW : style,
                   cost.total ? amount_format((double)cost.total, unit).text : "");
    if (printer->shows_calls)
        table_add_cell(table, style, cost.calls ? amount_format_count(cost.calls).text : "");
    table_add_cell(table, STYLE_FAINT, place);
    table_add_cell(table, cost.self > hot ? STYLE_BOLD : style, text);
}

static bool is_warm(const struct printer *printer, struct cost cost)
{
    return cost.total > printer->least.total || cost.calls > printer->least.calls;
}

/* Returns it for free(). */
static char *without_tabs(const char *text)
{
    char *plain = allocate(strlen(text) + 1, TAB_COLUMNS);
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        size_t width = *c == '\t' ? TAB_COLUMNS - length % TAB_COLUMNS : 1;
        memset(plain + length, *c == '\t' ? ' ' : *c, width);
        length += width;
    }
    return plain;
}

/* A line of an inlined function or of another file says where it is. `indent` is that of the last
 * line of depth 0, which sets it. */
static void add_source_row(struct printer *printer, const struct line *line, enum style style,
                           int *indent)
{
    const struct function *function = &printer->listings->profile->functions.items[line->function];
    char *text =
        without_tabs(listings_text(printer->listings, line->function, line->file, line->number));
    int spaces = (int)strspn(text, " ");
    char *place = line->number
                      ? format_string("%s:%" PRIu32, text_file_name(line->file), line->number)
                      : copy_string("no line");
    if (line->depth == 0) {
        bool is_among_code = printer->listing->instructions.count > 0;
        bool is_usual = line->number && line->file == function->file && !is_among_code;
        add_row(printer, line->cost, style, is_usual ? strrchr(place, ':') + 1 : place,
                text + (is_among_code ? spaces : 0));
        *indent = is_among_code ? 0 : spaces;
    } else {
        char *name = shorten_fully(function->name);
        char *row = format_string("%*s| %s (%s)  %s", *indent + 2 * (int)line->depth, "", name,
                                  place, text + spaces);
        add_row(printer, line->cost, STYLE_FAINT, "", row);
        free(row);
        free(name);
    }
    free(place);
    free(text);
}

/* One callee that the line itself names needs no row. A tail call's count stays out of the column,
 * which would otherwise not add up. */
static void add_callees(struct printer *printer, const struct line *line, int indent)
{
    const char *text = listings_text(printer->listings, line->function, line->file, line->number);
    bool is_alone = line->callees.count == 1 ||
                    (line->callees.count > 1 && line->callees.items[1].is_tail_call);
    for (size_t i = 0; i < line->callees.count; i++) {
        struct callee callee = line->callees.items[i];
        const char *name = printer->listings->profile->functions.items[callee.function].name;
        char *last_part = shorten_fully(name);
        char *row =
            format_string("%*s-> %s%s%s", indent + 2 * (int)line->depth + 2, "", name,
                          callee.is_tail_call ? ", by tail calls: " : "",
                          callee.is_tail_call ? amount_format_count(callee.calls).text : "");
        if (callee.calls > printer->least.calls && (i > 0 || !is_alone || !strstr(text, last_part)))
            add_row(printer, (struct cost){.calls = callee.is_tail_call ? 0 : callee.calls},
                    STYLE_FAINT, "", row);
        free(row);
        free(last_part);
    }
}

static void add_line(struct printer *printer, size_t place)
{
    const lines *list = &printer->listing->lines;
    int indent = 0;
    for (size_t i = place; i < list->count && (i == place || list->items[i].depth > 0); i++) {
        if (i > place && !is_warm(printer, list->items[i].cost))
            continue;
        add_source_row(printer, &list->items[i], STYLE_PLAIN, &indent);
        add_callees(printer, &list->items[i], indent);
    }
}

static struct line line_in(const struct printer *printer, struct stack chain, uint32_t depth)
{
    const struct frame *frame =
        &printer->listings->profile->frames.items[chain.frames[chain.depth - 1 - depth]];
    return (struct line){frame->function, depth, frame->file, .number = frame->line};
}

static bool is_same_line(const struct printer *printer, struct stack a, struct stack b,
                         uint32_t depth)
{
    if (depth >= a.depth || depth >= b.depth)
        return false;
    struct line first = line_in(printer, a, depth);
    struct line second = line_in(printer, b, depth);
    return first.function == second.function && first.file == second.file &&
           first.number == second.number;
}

/* Above an instruction come those of its source lines that differ from the last one's. */
static void add_instruction(struct printer *printer, size_t place)
{
    const struct instruction *instruction = &printer->listing->instructions.items[place];
    struct stack chain = instruction->chain;
    if (place > 0 && instruction[-1].extent.high != instruction->extent.low &&
        printer->chain.depth > 0) {
        table_add_gap(&printer->table);
        printer->chain.depth = 0;
    }
    uint32_t depth = 0;
    while (is_same_line(printer, chain, printer->chain, depth))
        depth++;
    if (depth == chain.depth && depth < printer->chain.depth)
        depth--;
    for (int indent = 0; depth < chain.depth; depth++) {
        struct line line = line_in(printer, chain, depth);
        if (line.number)
            add_source_row(printer, &line, STYLE_GREEN, &indent);
    }
    printer->chain = chain;
    char *address = format_string("%" PRIx64, instruction->extent.low);
    char *text = format_string("    %c %s", instruction->is_target ? '>' : ' ', instruction->text);
    add_row(printer, instruction->cost, STYLE_PLAIN, address, text);
    free(text);
    free(address);
}

/* Returns where the stretch from `first` on ends in which no unit is warm or near a warm one. */
static size_t end_of_cold(const struct printer *printer, const units *list, size_t first)
{
    size_t warm = first - MIN(first, (size_t)CONTEXT_ROWS);
    while (warm < list->count && !is_warm(printer, list->items[warm].cost))
        warm++;
    return warm == list->count ? warm : warm < first + CONTEXT_ROWS ? first : warm - CONTEXT_ROWS;
}

/* Returns whether any were folded. */
static bool add_units(struct printer *printer, const units *list, const char *noun,
                      void (*add)(struct printer *printer, size_t place))
{
    bool may_fold = !printer->listings->folds_nothing && list->count > LONGEST_UNFOLDED;
    bool has_folded = false;
    struct cost whole = {printer->listing->cost.total, printer->listing->cost.total, 0};
    for (size_t i = 0; i < list->count; i++)
        amount_add(&whole.calls, list->items[i].cost.calls);
    /* A terminal also leaves out what has very little, and a pipe only what has nothing. */
    bool is_choosy = printer->screen.lines != SIZE_MAX && !printer->listings->folds_nothing;
    printer->least = is_choosy && may_fold
                         ? (struct cost){0, whole.total / COLD_SHARE, whole.calls / COLD_SHARE}
                         : (struct cost){0};
    for (size_t i = 0; i < list->count;) {
        size_t end = may_fold && i > 0 ? end_of_cold(printer, list, i) : i;
        if (end - i < FEWEST_FOLDED) {
            add(printer, list->items[i++].place);
            continue;
        }
        char *text = format_string("... %s %s", amount_format_count((int64_t)(end - i)).text, noun);
        struct cost sum = {0};
        for (; i < end; i++) {
            amount_add(&sum.self, list->items[i].cost.self);
            amount_add(&sum.calls, list->items[i].cost.calls);
        }
        add_row(printer, sum, STYLE_FAINT, "", text);
        printer->chain.depth = 0;
        has_folded = true;
        free(text);
    }
    return has_folded;
}

static void print_heading(const struct printer *printer, FILE *out)
{
    const struct profile *profile = printer->listings->profile;
    const struct sample_type *type = printer->listings->type;
    const struct function *function = &profile->functions.items[printer->listing->function];
    struct cost cost = printer->listing->cost;
    char *title =
        format_string("%s in %s%s%s", function->name, profile_module_name(profile, function),
                      function->file[0] ? ", from " : "", function->file);
    char *calls = format_string("; called %s time%s", amount_format_count(cost.calls).text,
                                cost.calls == 1 ? "" : "s");
    char *figures =
        format_string("%s: self %s, total %s (%s)%s", type->name,
                      amount_format((double)cost.self, type->unit).text,
                      amount_format((double)cost.total, type->unit).text,
                      amount_format_share(cost.total, type->total).text, cost.calls ? calls : "");
    screen_say(out, &printer->screen, STYLE_BOLD, title);
    screen_say(out, &printer->screen, STYLE_PLAIN, figures);
    fputc('\n', out);
    free(figures);
    free(calls);
    free(title);
}

static bool print_listing(struct listings *listings, const struct listing *listing, FILE *out)
{
    struct printer printer = {listings, listing, screen_of(out), .table.shorten = text_cut_end};
    bool shows_code = listing->instructions.count > 0;
    units list = {0};
    for (size_t i = 0; i < listing->instructions.count; i++)
        ARRAY_ADD(list, (struct unit){listing->instructions.items[i].cost, i});
    for (size_t i = 0; !shows_code && i < listing->lines.count; i++)
        if (listing->lines.items[i].depth == 0)
            ARRAY_ADD(list, (struct unit){listing->lines.items[i].cost, i});
    for (size_t i = 0; i < list.count; i++)
        printer.shows_calls |= list.items[i].cost.calls > 0;

    const char *titles[] = {"self", "total", printer.shows_calls ? "calls" : NULL,
                            shows_code ? "address" : "line"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i])
            table_add_column(&printer.table, (struct table_column){.title = titles[i]});
    table_add_column(&printer.table,
                     (struct table_column){shows_code ? "code" : "source", .is_text = true});
    bool has_folded = add_units(&printer, &list, shows_code ? "instructions" : "lines",
                                shows_code ? add_instruction : add_line);
    print_heading(&printer, out);
    table_finish(&printer.table, out, &printer.screen);
    free(list.items);
    return has_folded;
}

void listings_print_text(struct listings *listings, FILE *out)
{
    bool has_folded = false;
    for (size_t i = 0; i < listings->list.count; i++) {
        has_folded |= print_listing(listings, &listings->list.items[i], out);
        fputc('\n', out);
    }
    struct screen screen = screen_of(out);
    if (has_folded)
        screen_say(out, &screen, STYLE_FAINT,
                   "Stretches with little or no weight are folded; --all shows them.");
}
