#include "tool/run/recap.h"

#include "tool/base/amount.h"
#include "tool/base/message.h"
#include "tool/base/shorten.h"
#include "tool/load/allocator.h"
#include "tool/load/default.h"
#include "tool/report/headline.h"
#include "tool/report/remarks.h"
#include "tool/report/view.h"

#include <string.h>

enum { TOP_FUNCTIONS = 3, NAME_WIDTH = 60 };

/* With more than this, the profiler's time went to something else, such as labels or markers. */
enum { MOST_NS_PER_CALL = 50 };

/* --patch is suggested where it may save a twentieth of the time. It saves 1 to 2.5 ns on a call,
 * and it needs some calls to find the busy ones. bench/compare shows the advice beside the saving.
 */
enum { WORTHWHILE_PART = 20, SAVED_PS_PER_CALL = 2500, FEWEST_CALLS = 500000 };

#ifdef __x86_64__
#define CAN_PATCH true
#else
#define CAN_PATCH false
#endif

/* Quotes a path, so that the advice can be pasted into a shell. The result is for free(). */
static char *shell_word(const char *path)
{
    char *word = allocate(strlen(path) + 2, 2);
    char *end = stpcpy(word, path[0] == '-' ? "./" : "");
    for (const char *c = path; *c; c++) {
        if (strchr(" !\"#$&'()*;<>?[\\]`{|}~", *c))
            *end++ = '\\';
        *end++ = *c;
    }
    return word;
}

/* Whether --patch may save that part of the time. The hook's samples alone do not tell: a short run
 * has few, and some of what a call of the hook costs shows in its caller. */
static bool patching_may_pay(int64_t calls, int64_t ns, const struct view *view)
{
    int64_t saved_ns = calls / 1000 * SAVED_PS_PER_CALL;
    for (size_t i = 0; i < view->rows.count; i++) {
        int64_t own_ns = view->rows.items[i].cost.self;
        if (strcmp(view->rows.items[i].name, NAME_PROFILER) == 0 && own_ns > saved_ns &&
            calls > own_ns / MOST_NS_PER_CALL)
            saved_ns = own_ns;
    }
    return saved_ns > ns / WORTHWHILE_PART;
}

/* Suggests --patch only where it can help, and if the user has not set MCOUNT_PATCH. */
static void suggest_patching(const struct profile *profile, const struct view *view)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    int64_t ns = cpu && cpu->total > 0 ? cpu->total : (int64_t)profile->duration_ns;
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    const char *setting = getenv("MCOUNT_PATCH");
    if (CAN_PATCH && calls && !(setting && setting[0]) && calls->total >= FEWEST_CALLS &&
        patching_may_pay(calls->total, ns, view))
        warn("with so many calls, counting them slows the program; 'mcount run --patch' counts "
             "them faster");
}

static void summarise_peak(const struct profile *profile, const char *operand)
{
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    if (!peak)
        return;
    char *headline = headline_peak(profile, peak);
    warn("%s; see 'mcount report --sample peak_space%s%s'", headline, operand[0] ? " " : "",
         operand);
    free(headline);
    remarks list = {0};
    remarks_add_peak(&list, &(struct remark_subject){profile, .type = peak});
    remarks_print(&list);
}

void recap_print(struct profile *profile, const char *output, bool is_of_run)
{
    const struct sample_type *type = &profile->types.items[profile->default_type];
    const struct sample_type *memory = profile_find_type(profile, TYPE_ALLOC_SPACE);
    char *headline = headline_of(profile, type);
    char *allocated = memory ? headline_total(memory) : NULL;
    char *usage = headline_usage(profile);
    warn("%s%s%s, %s elapsed%s%s", headline, allocated ? ", " : "", allocated ? allocated : "",
         amount_format((double)profile->duration_ns, UNIT_NANOSECONDS).text, usage ? "; " : "",
         usage ? usage : "");
    free(usage);
    free(allocated);
    free(headline);

    struct view view = view_of(VIEW_BY_FUNCTION, profile, type);
    for (size_t i = 0; i < view.rows.count && i < TOP_FUNCTIONS && view.rows.items[i].cost.self;
         i++) {
        char *name = shorten_name(view.rows.items[i].name, NAME_WIDTH);
        warn("%7s  %s", amount_format_share(view.rows.items[i].cost.self, type->total).text, name);
        free(name);
    }
    if (is_of_run)
        suggest_patching(profile, &view);
    free(view.rows.items);
    if (is_of_run || profile_find_type(profile, TYPE_WAIT))
        waiting_summarise(profile);

    char *cause = memory ? allocator_explain(profile) : NULL;
    if (cause)
        warn("%s", cause);
    free(cause);
    remarks list = {0};
    remarks_add(&list, &(struct remark_subject){profile, .type = type, .is_brief = true});
    remarks_print(&list);
    char *operand = shell_word(strcmp(output, DEFAULT_PROFILE) == 0 ? "" : output);
    summarise_peak(profile, operand);
    warn("wrote %s; see 'mcount report%s%s%s'", output,
         profile_find_type(profile, TYPE_WALL) ? " --sample wall --tree" : "",
         operand[0] ? " " : "", operand);
    free(operand);
}
