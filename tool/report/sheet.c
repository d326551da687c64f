#include "tool/report/sheet.h"

#include "tool/model/runs.h"
#include "tool/model/sampling.h"
#include "tool/report/trust.h"

#include <stdio.h>

const char *const sheet_titles[FIGURES] = {"old",          "new",   "change",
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

struct amount_text sheet_growth(const int64_t weights[SIDES], const char *unit)
{
    return with_sign(growth_of(weights), amount_format((double)llabs(growth_of(weights)), unit));
}

static void add_row(struct sheet *sheet, const struct changes *changes, const struct change *change)
{
    const char *unit = changes->types[OLD]->unit;
    int64_t growth = growth_of(change->self);
    int64_t whole = changes->all.self[OLD];
    struct sheet_row row = {
        change,
        {amount_format((double)change->self[OLD], unit),
         amount_format((double)change->self[NEW], unit), sheet_growth(change->self, unit),
         whole ? with_sign(growth, amount_format_share(llabs(growth), whole))
               : (struct amount_text){""},
         amount_format((double)change->total[NEW], unit), sheet_growth(change->total, unit)}};
    ARRAY_ADD(sheet->rows, row);
    sheet->has_callers |= change->caller_label[0] != 0;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void add_margin(struct sheet *sheet, const struct changes *changes)
{
    int64_t whole = changes->all.self[OLD];
    double margin = changes_margin(changes, (int64_t[]){whole / 2, changes->all.self[NEW] / 2});
    if (margin >= (double)whole && whole > 0)
        ARRAY_ADD(sheet->remarks,
                  copy_string("Time is sampled, and these runs are too short to compare."));
    else if (margin > 0 && whole > 0)
        ARRAY_ADD(sheet->remarks,
                  format_string("Time is sampled: by chance, a large function may change by %.1f%% "
                                "of the old total.",
                                100 * margin / (double)whole));
}

static void add_verdict(struct sheet *sheet, bool fails, char *text)
{
    ARRAY_ADD(sheet->verdicts, (struct verdict){text, fails});
    sheet->fails |= fails;
}

static void add_verdicts(struct sheet *sheet, const struct changes *changes, size_t doubtful)
{
    const struct change *all = &changes->all;
    if (doubtful > 0)
        ARRAY_ADD(
            sheet->remarks,
            format_string("%zu function%s grew past the limit, but within the noise of timing.",
                          doubtful, plural(doubtful)));
    if (changes->limits.function >= 0)
        add_verdict(sheet, changes->over_count > 0,
                    format_string("%zu function%s %s by more than %g%% of the old total.",
                                  changes->over_count, plural(changes->over_count),
                                  doubtful > 0 ? "clearly grew" : "grew",
                                  changes->limits.function));
    if (changes->limits.total >= 0)
        add_verdict(sheet, all->is_over,
                    format_string("The total %s by more than %g%%%s.",
                                  all->is_over ? "grew" : "did not grow", changes->limits.total,
                                  !all->is_doubtful ? ""
                                  : changes_are_per_run(changes)
                                      ? ", as far as the spread of the runs can tell"
                                      : ", as far as so short a run can tell"));
}

struct sheet sheet_of(const struct changes *changes, size_t top, size_t usual_rows)
{
    struct sheet sheet = {.figure_count = FIGURE_TOTAL};
    size_t notable = 0;
    size_t doubtful = 0;
    size_t left_out = 0;
    add_row(&sheet, changes, &changes->all);
    for (size_t i = 0; i < changes->list.count; i++) {
        const struct change *change = &changes->list.items[i];
        if (change->total[OLD] != change->self[OLD] || change->total[NEW] != change->self[NEW])
            sheet.figure_count = FIGURES;
        notable += change->is_notable;
        doubtful += change->is_doubtful;
        if (change->is_over || (top ? i < top : change->is_notable && notable <= usual_rows))
            add_row(&sheet, changes, change);
        else
            left_out += top || change->is_notable;
    }
    sheet.summary = format_string("%zu function%s changed", notable, plural(notable));
    size_t all = changes->list.count;
    size_t folded = all - (sheet.rows.count - 1) - left_out;
    if (left_out > 0)
        ARRAY_ADD(sheet.remarks, format_string("%zu more row%s: --top %zu shows all.", left_out,
                                               plural(left_out), all));
    if (folded > 0)
        ARRAY_ADD(sheet.remarks,
                  format_string("Folded away: %zu that changed little, or only through one callee; "
                                "--top %zu shows all.",
                                folded, all));
    if (changes_are_per_run(changes))
        ARRAY_ADD(
            sheet.remarks,
            format_string(
                "Figures are per run, of %s old and %s new. A change within their spread is noise.",
                amount_format_count(runs_count(changes->profiles[OLD])).text,
                amount_format_count(runs_count(changes->profiles[NEW])).text));
    add_margin(&sheet, changes);
    for (enum side side = OLD; side < SIDES; side++) {
        if (amount_seconds_in(changes->types[side]->unit) > 0 &&
            sampling_is_doubtful(changes->profiles[side])) {
            char *text = trust_warning(changes->profiles[side]);
            ARRAY_ADD(sheet.remarks,
                      format_string("In the %s run %s.", side == OLD ? "old" : "new", text));
            free(text);
        }
    }
    add_verdicts(&sheet, changes, doubtful);
    return sheet;
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->summary);
    free(sheet->rows.items);
    notes_free(&sheet->remarks);
    for (size_t i = 0; i < sheet->verdicts.count; i++)
        free(sheet->verdicts.items[i].text);
    free(sheet->verdicts.items);
}
