#include "tool/command/filter.h"

#include "tool/base/amount.h"
#include "tool/base/message.h"
#include "tool/model/idle.h"
#include "tool/model/mine.h"
#include "tool/model/narrow.h"

/* Returns the duration of the longest span that matched, or ABSENT. */
static int64_t apply_selector(const struct filter *filter, struct selector *selector,
                              struct profile *profile)
{
    bool *is_matched = selector_match(selector, profile);
    int64_t longest = ABSENT;
    for (size_t i = 0; selector->kind == FILTER_IGNORE && i < profile->samples.count; i++)
        is_matched[i] = !is_matched[i];
    if (selector->kind == FILTER_SPAN)
        longest = time_filter_keep_spans(&filter->time, profile, is_matched);
    else if (selector->kind == FILTER_HIDE)
        profile_narrow(profile, NULL, is_matched);
    else
        profile_narrow(profile, is_matched, NULL);
    free(is_matched);
    return longest;
}

/* A pattern that matches nothing is likely a typo. Unless `is_strict`, it is fatal only if nothing
 * is left. */
static void check_matches(const struct selector *selector, const struct sample_type *type,
                          bool has_emptied, bool is_strict)
{
    const char *option = selector_kinds[selector->kind].option;
    const struct term *matched = NULL;
    for (size_t i = 0; i < selector->count; i++) {
        const struct term *term = &selector->terms[i];
        if (term->has_matched)
            matched = term;
        else if (is_strict || (has_emptied && !matched && i + 1 == selector->count))
            fatal("%s %s: %s", option, term->shown, selector_kinds[selector->kind].no_match);
        else
            warn("%s %s: %s", option, term->shown, selector_kinds[selector->kind].no_match);
    }
    if (matched && has_emptied && selector->kind == FILTER_IGNORE)
        fatal("%s %s: every stack has such a function, file or module", option, matched->shown);
    if (matched && has_emptied)
        fatal("%s %s: it matches, but leaves no weight in '%s'; try another --sample", option,
              matched->shown, type->name);
}

static bool has_weight(const struct sample_type *const *types, size_t count)
{
    bool has_any = false;
    for (size_t i = 0; i < count; i++)
        has_any |= types[i]->total > 0;
    return has_any;
}

/* Says if there was no span to keep, or if those that are kept mostly waited and the type cannot
 * show that. */
static void check_spans(const struct filter *filter, const struct selector *selector,
                        int64_t longest, bool has_emptied, const struct profile *profile,
                        const struct sample_type *type)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    bool is_named = longest != ABSENT;
    if (!is_named && selector->count > 0)
        fatal("--span %s: %s", selector->terms[0].shown, selector_kinds[FILTER_SPAN].no_match);
    if (!is_named)
        fatal("--slower-than %s: the other filters leave no span", filter->time.slower_than);
    if (longest <= time_filter_least_ns(&filter->time))
        fatal("--slower-than %s: the slowest span took %s", filter->time.slower_than,
              amount_format((double)longest, UNIT_NANOSECONDS).text);
    if (type->id == TYPE_BLOCKING && has_emptied)
        fatal("these spans kept no other thread waiting; --by lock shows what they waited for, and "
              "--sample blocking --lock NAME, with no filter for spans, shows its holders");
    if (type->id == TYPE_CPU && wait && wait->total > type->total && !filter->may_leave_nothing)
        warn("these spans mostly waited; --sample wall shows where");
}

static void apply_patterns(const struct filter *filter, struct profile *const *profiles,
                           const struct sample_type *const *types, size_t count)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        const words *texts = &filter->patterns[kind];
        if (kind == FILTER_SPAN ? !filter_chooses_spans(filter) : texts->count == 0)
            continue;
        if (kind == FILTER_THREAD && types[0]->is_arcs)
            fatal("--thread %s: calls are not kept by thread", texts->items[0]);

        struct selector selector = selector_new(kind, &filter->patterns[kind], matcher);
        bool had_weight = has_weight(types, count) && !filter->may_leave_nothing;
        int64_t longest = ABSENT;
        for (size_t i = 0; i < count; i++) {
            int64_t own = apply_selector(filter, &selector, profiles[i]);
            longest = MAX(longest, own);
        }
        bool has_emptied = had_weight && !has_weight(types, count);
        if (kind == FILTER_SPAN)
            check_spans(filter, &selector, longest, has_emptied, profiles[count - 1],
                        types[count - 1]);
        check_matches(&selector, types[0], has_emptied, filter->is_strict);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

/* Calls are not kept by thread, so none are left. */
static void drop_idle(struct profile *profile)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    bool *is_kept = allocate(profile->samples.count, sizeof *is_kept);
    for (size_t i = 0; i < profile->samples.count; i++)
        is_kept[i] = !(calls && calls->values[i]) &&
                     !idle_has(profile, profile_tags(profile, profile->samples.items[i].tags));
    profile_narrow(profile, is_kept, NULL);
    free(is_kept);
}

static void check_needs(const struct filter *filter, const struct profile *profile,
                        const struct sample_type *type)
{
    if (filter_chooses_spans(filter))
        remarks_warn_of_lost_spans(profile);
    if (filter->time.range || filter_chooses_spans(filter))
        time_filter_check(&filter->time, filter_chooses_spans(filter), profile,
                          filter->may_leave_nothing ? NULL : type);
    if (filter->patterns[FILTER_LOCK].count && !profile_find_type(profile, TYPE_BLOCKING))
        fatal("--lock: " NO_LOCKS_TEXT);
    if (filter->drops_idle && !profile_find_type(profile, TYPE_WAIT))
        fatal("--not-idle: the profile has no waits; record them with 'mcount run --wall'");
    if (filter->drops_idle && type->is_arcs)
        fatal("--not-idle: calls are not kept by thread");
}

void filter_apply_all(const struct filter *filter, struct profile *const *profiles,
                      const struct sample_type *const *types, size_t count)
{
    struct mine mine = {0};
    for (size_t i = 0; filter->is_mine && i < count; i++)
        mine_note_calls(&mine, profiles[i]);
    bool had_any = has_weight(types, count) && !filter->may_leave_nothing;
    for (size_t i = 0; i < count; i++) {
        check_needs(filter, profiles[i], types[i]);
        if (filter->time.range) /* first, since the time axis depends on all the samples */
            time_filter_keep_range(&filter->time, profiles[i]);
    }
    apply_patterns(filter, profiles, types, count);
    for (size_t i = 0; filter->drops_idle && i < count; i++)
        drop_idle(profiles[i]);
    bool had_weight = has_weight(types, count);
    if (had_any && !had_weight)
        fatal("%s: no weight in '%s' is left; try another --sample", filter_options(filter),
              types[0]->name);
    for (size_t i = 0; filter->is_mine && i < count; i++) {
        bool *is_hidden = mine_hidden_frames(&mine, profiles[i]);
        profile_narrow(profiles[i], NULL, is_hidden);
        free(is_hidden);
    }
    mine_free(&mine);
    if (had_weight && !has_weight(types, count))
        fatal("--mine: all the calls are of the system's functions; try another --sample");
}

void filter_apply(const struct filter *filter, struct profile *profile,
                  const struct sample_type *type)
{
    filter_apply_all(filter, &profile, &type, 1);
}

void filter_check(const struct filter *filter)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        struct selector selector = selector_new(kind, &filter->patterns[kind], matcher);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

void filter_window(const struct filter *filter, struct profile *profile, remarks *list)
{
    if (filter->drops_idle && !profile_find_type(profile, TYPE_WAIT))
        REMARK(list, "no_waits", 0,
               "--not-idle: the process records no waits; start it with MCOUNT_WALL=on");
    if (filter->drops_idle)
        drop_idle(profile);
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        if (filter->patterns[kind].count == 0 || profile->samples.count == 0)
            continue;
        struct selector selector = selector_new(kind, &filter->patterns[kind], matcher);
        apply_selector(filter, &selector, profile);
        for (size_t i = 0; i < selector.count; i++)
            if (!selector.terms[i].has_matched)
                REMARK(list, "no_match", 0, "%s %s: no match in this interval (" MATCH_IS_EXACT ")",
                       selector_kinds[kind].option, selector.terms[i].shown);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

bool filter_cuts_stacks(const struct filter *filter)
{
    return filter->patterns[FILTER_FOCUS].count || filter->patterns[FILTER_IGNORE].count ||
           filter->patterns[FILTER_HIDE].count || filter->is_mine;
}

static char *with_option(char *text, const char *option, const char *value)
{
    char *longer = format_string("%s%s%s%s%s", text ? text : "", text ? " " : "", option,
                                 value ? " " : "", value ? value : "");
    free(text);
    return longer;
}

char *filter_options(const struct filter *filter)
{
    char *text = filter->is_mine ? with_option(NULL, "--mine", NULL) : NULL;
    text = filter->drops_idle ? with_option(text, "--not-idle", NULL) : text;
    text = filter->time.range ? with_option(text, "--range", filter->time.range) : text;
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++)
        for (size_t i = 0; i < filter->patterns[kind].count; i++)
            text = with_option(text, selector_kinds[kind].option, filter->patterns[kind].items[i]);
    return filter->time.slower_than ? with_option(text, "--slower-than", filter->time.slower_than)
                                    : text;
}

void filter_free(struct filter *filter)
{
    for (size_t i = 0; i < COUNT_OF(filter->patterns); i++)
        free(filter->patterns[i].items);
}
