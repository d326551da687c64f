#include "tool/command/filter.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/command/pattern.h"
#include "tool/model/mine.h"
#include "tool/model/narrow.h"
#include "tool/model/processes.h"

#include <inttypes.h>
#include <string.h>

#define EXACT "letter case and spaces count"

static const struct {
    const char *option, *no_match;
} kinds[] = {
    [FILTER_PROCESS] = {"--process", "no process has such a name, command line or id (" EXACT
                                     "); see 'mcount report --by process'"},
    [FILTER_THREAD] = {"--thread", "no thread has such a name or id (" EXACT
                                   "); see 'mcount report --by thread'"},
    [FILTER_FOCUS] = {"--focus", "no function, file or module matches (" EXACT ")"},
    [FILTER_IGNORE] = {"--ignore", "no function, file or module matches (" EXACT ")"},
    [FILTER_HIDE] = {"--hide", "no function, file or module matches (" EXACT ")"},
};

/* One pattern that the user gave to an option. */
struct term {
    const char *text;
    char *shown; /* short enough to leave room in a message */
    struct pattern *pattern;
    bool is_literal, is_number;
    bool has_matched;
};

/* One option, with all its patterns. */
struct selector {
    enum filter_kind kind;
    struct matcher *matcher;
    struct term *terms;
    size_t count;
    struct keys cache_keys; /* names (by address) and ids already tried; most recur */
    ARRAY(bool) cache;
};

/* As an expression, "[profiler]" would match every name that has one of those letters. */
static bool is_special_name(const char *text)
{
    size_t letters = text[0] == '[' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ") : 0;
    return letters > 3 && strcmp(text + 1 + letters, "]") == 0;
}

static void term_init(struct term *term, struct matcher *matcher, enum filter_kind kind,
                      const char *text)
{
    struct error error;
    if (text_is_word(text, ""))
        fatal("%s: the pattern is empty", kinds[kind].option);
    char *printable = text_printable(text);
    term->shown = text_shorten(printable, 100);
    free(printable);
    term->text = text;
    term->is_literal = is_special_name(text);
    /* An id must match as a whole: 12 is not thread 3125, or a command line with 12 in it. */
    term->is_number = kind <= FILTER_THREAD && !text[strspn(text, "0123456789|")];
    term->pattern = pattern_new(matcher, text, &error);
    if (!term->pattern)
        fatal("%s %s: %s", kinds[kind].option, term->shown, error.cause);
}

static struct selector selector_new(const struct filter *filter, enum filter_kind kind,
                                    struct matcher *matcher)
{
    const words *texts = &filter->patterns[kind];
    struct selector selector = {.kind = kind, .matcher = matcher, .count = texts->count};
    selector.terms = allocate(selector.count, sizeof *selector.terms);
    matcher_resume(matcher, 0);
    for (size_t i = 0; i < selector.count; i++)
        term_init(&selector.terms[i], matcher, kind, texts->items[i]);
    return selector;
}

static void selector_free(struct selector *selector)
{
    for (size_t i = 0; i < selector->count; i++) {
        pattern_free(selector->terms[i].pattern);
        free(selector->terms[i].shown);
    }
    free(selector->terms);
    keys_free(&selector->cache_keys);
    free(selector->cache.items);
}

/* A name that is pasted from a report matches itself, whatever signs it has. */
static bool any_matches(struct selector *selector, const char *text, bool as_whole)
{
    bool found = false;
    matcher_allow_for(selector->matcher, text);
    for (struct term *term = selector->terms; term < selector->terms + selector->count; term++) {
        struct error error;
        bool is_found = strcmp(text, term->text) == 0;
        if (!is_found && text[0] && !term->is_literal &&
            !pattern_find(term->pattern, text, as_whole || term->is_number, &is_found, &error))
            fatal("%s %s: %s", kinds[selector->kind].option, term->shown, error.cause);
        term->has_matched |= is_found;
        found |= is_found;
    }
    return found;
}

/* `name` is one of a profile's strings, or NULL to ask about `id`. */
static bool matches_cached(struct selector *selector, const char *name, int64_t id)
{
    uint64_t key[] = {(uintptr_t)name, (uint64_t)id};
    uint32_t number = keys_add(&selector->cache_keys, key, sizeof key);
    if (number < selector->cache.count)
        return selector->cache.items[number];
    char digits[24];
    if (!name)
        snprintf(digits, sizeof digits, "%" PRId64, id);
    bool found = any_matches(selector, name ? name : digits, !name);
    ARRAY_ADD(selector->cache, found);
    return found;
}

static bool matches(struct selector *selector, const char *name)
{
    return matches_cached(selector, name, 0);
}

static bool matches_id(struct selector *selector, int64_t id)
{
    return id != ABSENT && matches_cached(selector, NULL, id);
}

static bool matches_folded(struct selector *selector, const struct function *function)
{
    if (!strstr(function->name, FOLDED_SEPARATOR))
        return false;
    bool found = false;
    char *names = copy_string(function->name);
    for (char *name = names, *end; name; name = end ? end + strlen(FOLDED_SEPARATOR) : NULL) {
        if ((end = strstr(name, FOLDED_SEPARATOR)))
            *end = '\0';
        found |= any_matches(selector, name, false);
    }
    free(names);
    return found;
}

/* Each match_ function returns, for free(), whether each frame or each sample matches. */

static bool *match_frames(struct selector *selector, const struct profile *profile)
{
    bool *functions = allocate(profile->functions.count, sizeof *functions);
    bool *frames = allocate(profile->frames.count, sizeof *frames);
    matcher_resume(selector->matcher, profile->functions.count + profile->frames.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        functions[i] = matches(selector, function->name);
        functions[i] |= matches_folded(selector, function);
        functions[i] |= matches(selector, function->file);
        functions[i] |= matches(selector, profile_module_name(profile, function));
    }
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        bool is_elsewhere = frame->file != profile_function_of(profile, i)->file;
        frames[i] = (is_elsewhere && matches(selector, frame->file)) || functions[frame->function];
    }
    free(functions);
    return frames;
}

static bool *match_samples_by_stack(struct selector *selector, const struct profile *profile)
{
    bool *frames = match_frames(selector, profile);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        for (size_t k = 0; k < stack.depth && !samples[i]; k++)
            samples[i] = frames[stack.frames[k]];
    }
    free(frames);
    return samples;
}

static bool *match_samples_by_thread(struct selector *selector, const struct profile *profile)
{
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        samples[i] = matches(selector, tags->thread) || matches_id(selector, tags->tid);
    }
    return samples;
}

static bool *match_samples_by_process(struct selector *selector, const struct profile *profile)
{
    struct processes processes = processes_of(profile);
    bool *programs = allocate(processes.count, sizeof *programs);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < processes.count; i++)
        programs[i] = matches(selector, text_file_name(processes.list[i].path)) ||
                      matches(selector, processes.list[i].command);
    for (size_t i = 0; i < profile->samples.count; i++)
        samples[i] =
            programs[processes.of_sample[i]] ||
            matches_id(selector, profile_tags(profile, profile->samples.items[i].tags)->pid);
    free(programs);
    processes_free(&processes);
    return samples;
}

static void apply_selector(struct selector *selector, struct profile *profile)
{
    if (selector->kind == FILTER_HIDE) {
        bool *is_hidden = match_frames(selector, profile);
        profile_narrow(profile, NULL, is_hidden);
        free(is_hidden);
        return;
    }
    bool *is_kept = selector->kind == FILTER_PROCESS  ? match_samples_by_process(selector, profile)
                    : selector->kind == FILTER_THREAD ? match_samples_by_thread(selector, profile)
                                                      : match_samples_by_stack(selector, profile);
    for (size_t i = 0; selector->kind == FILTER_IGNORE && i < profile->samples.count; i++)
        is_kept[i] = !is_kept[i];
    profile_narrow(profile, is_kept, NULL);
    free(is_kept);
}

/* A pattern that matches nothing is likely a typo. Unless `is_strict`, it is fatal only if nothing
 * is left. */
static void check_matches(const struct selector *selector, const struct sample_type *type,
                          bool has_emptied, bool is_strict)
{
    const char *option = kinds[selector->kind].option;
    const struct term *matched = NULL;
    for (size_t i = 0; i < selector->count; i++) {
        const struct term *term = &selector->terms[i];
        if (term->has_matched)
            matched = term;
        else if (is_strict || (has_emptied && !matched && i + 1 == selector->count))
            fatal("%s %s: %s", option, term->shown, kinds[selector->kind].no_match);
        else
            warn("%s %s: %s", option, term->shown, kinds[selector->kind].no_match);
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

static void apply_patterns(const struct filter *filter, struct profile *const *profiles,
                           const struct sample_type *const *types, size_t count)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        const words *texts = &filter->patterns[kind];
        if (texts->count == 0)
            continue;
        if (kind == FILTER_THREAD && types[0]->is_arcs)
            fatal("--thread %s: calls are not kept by thread", texts->items[0]);
        struct selector selector = selector_new(filter, kind, matcher);
        bool had_weight = has_weight(types, count);
        for (size_t i = 0; i < count; i++)
            apply_selector(&selector, profiles[i]);
        check_matches(&selector, types[0], had_weight && !has_weight(types, count),
                      filter->is_strict);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

void filter_apply_all(const struct filter *filter, struct profile *const *profiles,
                      const struct sample_type *const *types, size_t count)
{
    struct mine mine = {0};
    for (size_t i = 0; filter->is_mine && i < count; i++)
        mine_note_calls(&mine, profiles[i]);
    apply_patterns(filter, profiles, types, count);
    bool had_weight = has_weight(types, count);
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
        struct selector selector = selector_new(filter, kind, matcher);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

void filter_window(const struct filter *filter, struct profile *profile, remarks *list)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        if (filter->patterns[kind].count == 0 || profile->samples.count == 0)
            continue;
        struct selector selector = selector_new(filter, kind, matcher);
        apply_selector(&selector, profile);
        for (size_t i = 0; i < selector.count; i++)
            if (!selector.terms[i].has_matched)
                REMARK(list, "no_match", 0, "%s %s: no match in this interval (" EXACT ")",
                       kinds[kind].option, selector.terms[i].shown);
        selector_free(&selector);
    }
    matcher_free(matcher);
}

bool filter_cuts_stacks(const struct filter *filter)
{
    return filter->patterns[FILTER_FOCUS].count || filter->patterns[FILTER_IGNORE].count ||
           filter->patterns[FILTER_HIDE].count || filter->is_mine;
}

char *filter_options(const struct filter *filter)
{
    char *text = filter->is_mine ? copy_string("--mine") : NULL;
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        for (size_t i = 0; i < filter->patterns[kind].count; i++) {
            char *longer = format_string("%s%s%s %s", text ? text : "", text ? " " : "",
                                         kinds[kind].option, filter->patterns[kind].items[i]);
            free(text);
            text = longer;
        }
    }
    return text;
}

void filter_free(struct filter *filter)
{
    for (size_t i = 0; i < COUNT_OF(filter->patterns); i++)
        free(filter->patterns[i].items);
}
