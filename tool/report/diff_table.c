#include "tool/report/diff_table.h"

#include "tool/model/runs.h"
#include "tool/model/sampling.h"
#include "tool/report/diff_noise.h"

#include <stdio.h>

const char *const diff_titles[FIGURES] = {"old",          "new",   "change",
                                          "of old total", "total", "total change"};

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

struct amount_text diff_growth(const int64_t weights[SIDES], const char *unit)
{
    return with_sign(growth_of(weights), amount_format((double)llabs(growth_of(weights)), unit));
}

static void add_row(struct diff_table *table, const struct diff *diff, const struct change *change)
{
    const char *unit = diff->types[OLD]->unit;
    int64_t growth = growth_of(change->self);
    int64_t whole = diff->all.self[OLD];
    struct diff_table_row row = {
        change,
        {amount_format((double)change->self[OLD], unit),
         amount_format((double)change->self[NEW], unit), diff_growth(change->self, unit),
         whole ? with_sign(growth, amount_format_share(llabs(growth), whole))
               : (struct amount_text){""},
         amount_format((double)change->total[NEW], unit), diff_growth(change->total, unit)}};
    ARRAY_ADD(table->rows, row);
    table->has_callers |= change->caller_display_name[0] != 0;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void add_margin(struct diff_table *table, const struct diff *diff)
{
    int64_t whole = diff->all.self[OLD];
    double margin = diff_margin(diff, (int64_t[]){whole / 2, diff->all.self[NEW] / 2});
    if (margin >= (double)whole && whole > 0)
        REMARK(&table->remarks, "margin", 0,
               "Time is sampled, and these runs are too short to compare.");
    else if (margin > 0 && whole > 0)
        REMARK(&table->remarks, "margin", 0,
               "Time is sampled: by chance, a large function may change by %.1f%% "
               "of the old total.",
               100 * margin / (double)whole);
}

static void add_verdict(struct diff_table *table, bool fails, char *text)
{
    ARRAY_ADD(table->verdicts, (struct verdict){text, fails});
    table->fails |= fails;
}

static void add_verdicts(struct diff_table *table, const struct diff *diff, size_t doubtful)
{
    const struct change *all = &diff->all;
    if (doubtful > 0)
        REMARK(&table->remarks, "within_noise", REMARK_OF_WHOLE,
               "%zu function%s grew past the limit, but within the noise of timing.", doubtful,
               plural(doubtful));
    if (diff->limits.function >= 0)
        add_verdict(table, diff->over_count > 0,
                    format_string("%zu function%s %s by more than %g%% of the old total.",
                                  diff->over_count, plural(diff->over_count),
                                  doubtful > 0 ? "clearly grew" : "grew", diff->limits.function));
    if (diff->limits.total >= 0)
        add_verdict(table, all->is_over,
                    format_string("The total %s by more than %g%%%s.",
                                  all->is_over ? "grew" : "did not grow", diff->limits.total,
                                  !all->is_doubtful ? ""
                                  : diff_is_per_run(diff)
                                      ? ", as far as the spread of the runs can tell"
                                      : ", as far as so short a run can tell"));
}

struct diff_table diff_table_of(const struct diff *diff, size_t top, size_t usual_rows)
{
    struct diff_table table = {.figure_count = FIGURE_TOTAL};
    size_t notable = 0;
    size_t doubtful = 0;
    size_t left_out = 0;
    add_row(&table, diff, &diff->all);
    for (size_t i = 0; i < diff->list.count; i++) {
        const struct change *change = &diff->list.items[i];
        if (change->total[OLD] != change->self[OLD] || change->total[NEW] != change->self[NEW])
            table.figure_count = FIGURES;
        notable += change->is_notable;
        doubtful += change->is_doubtful;
        if (change->is_over || (top ? i < top : change->is_notable && notable <= usual_rows))
            add_row(&table, diff, change);
        else
            left_out += top || change->is_notable;
    }
    table.summary = format_string("%zu function%s changed", notable, plural(notable));
    size_t all = diff->list.count;
    size_t folded = all - (table.rows.count - 1) - left_out;
    if (left_out > 0)
        REMARK(&table.remarks, "more_rows", 0, "%zu more row%s: --top %zu shows all.", left_out,
               plural(left_out), all);
    if (folded > 0)
        REMARK(&table.remarks, "folded", 0,
               "Folded away: %zu that changed little, or only through one callee; "
               "--top %zu shows all.",
               folded, all);
    if (diff_is_per_run(diff))
        REMARK(&table.remarks, "per_run", 0,
               "Figures are per run, of %s old and %s new. A change within their spread is noise.",
               amount_format_count(runs_count(diff->profiles[OLD])).text,
               amount_format_count(runs_count(diff->profiles[NEW])).text);
    add_margin(&table, diff);
    for (enum side side = OLD; side < SIDES; side++) {
        if (amount_seconds_in(diff->types[side]->unit) > 0 &&
            sampling_is_doubtful(diff->profiles[side])) {
            char *text = trust_warning(diff->profiles[side]);
            REMARK(&table.remarks, "in_step", 0, "In the %s run %s.", side == OLD ? "old" : "new",
                   text);
            free(text);
        }
    }
    add_verdicts(&table, diff, doubtful);
    return table;
}

void diff_table_free(struct diff_table *table)
{
    free(table->summary);
    free(table->rows.items);
    remarks_free(&table->remarks);
    for (size_t i = 0; i < table->verdicts.count; i++)
        free(table->verdicts.items[i].text);
    free(table->verdicts.items);
}
