#include "tool/command/filter.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/command/pattern.h"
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

struct wish {
    const char *text;
    char *shown; /* short enough to leave room in a message */
    struct pattern *pattern;
    bool is_literal, is_number;
    bool has_matched;
};

/* One option, with all its patterns. */
struct sieve {
    enum filter_kind kind;
    struct matcher *matcher;
    struct wish *wishes;
    size_t count;
    struct keys asked; /* the addresses of names, and ids: most come many times */
    ARRAY(bool) answers;
};

/* As an expression, "[profiler]" would match every name that has one of those letters. */
static bool is_special_name(const char *text)
{
    size_t letters = text[0] == '[' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ") : 0;
    return letters > 3 && strcmp(text + 1 + letters, "]") == 0;
}

static void wish_init(struct wish *wish, struct matcher *matcher, enum filter_kind kind,
                      const char *text)
{
    struct error error;
    if (text_is_word(text, ""))
        fatal("%s: the pattern is empty", kinds[kind].option);
    char *printable = text_printable(text);
    wish->shown = text_shorten(printable, 100);
    free(printable);
    wish->text = text;
    wish->is_literal = is_special_name(text);
    /* The 12 of an id means neither thread 3125 nor a command line that has 12 in it. */
    wish->is_number = kind <= FILTER_THREAD && !text[strspn(text, "0123456789|")];
    wish->pattern = pattern_new(matcher, text, &error);
    if (!wish->pattern)
        fatal("%s %s: %s", kinds[kind].option, wish->shown, error.cause);
}

static struct sieve sieve_new(const struct filter *filter, enum filter_kind kind,
                              struct matcher *matcher)
{
    const words *texts = &filter->patterns[kind];
    struct sieve sieve = {.kind = kind, .matcher = matcher, .count = texts->count};
    sieve.wishes = allocate(sieve.count, sizeof *sieve.wishes);
    matcher_resume(matcher, 0);
    for (size_t i = 0; i < sieve.count; i++)
        wish_init(&sieve.wishes[i], matcher, kind, texts->items[i]);
    return sieve;
}

static void sieve_free(struct sieve *sieve)
{
    for (size_t i = 0; i < sieve->count; i++) {
        pattern_free(sieve->wishes[i].pattern);
        free(sieve->wishes[i].shown);
    }
    free(sieve->wishes);
    keys_free(&sieve->asked);
    free(sieve->answers.items);
}

/* A name that is pasted from a report matches itself, whatever signs it has. */
static bool any_matches(struct sieve *sieve, const char *text, bool as_whole)
{
    bool found = false;
    matcher_allow_for(sieve->matcher, text);
    for (struct wish *wish = sieve->wishes; wish < sieve->wishes + sieve->count; wish++) {
        struct error error;
        bool is_found = strcmp(text, wish->text) == 0;
        if (!is_found && text[0] && !wish->is_literal &&
            !pattern_find(wish->pattern, text, as_whole || wish->is_number, &is_found, &error))
            fatal("%s %s: %s", kinds[sieve->kind].option, wish->shown, error.cause);
        wish->has_matched |= is_found;
        found |= is_found;
    }
    return found;
}

/* `name` is one of a profile's strings, or NULL to ask about `id`. */
static bool answer(struct sieve *sieve, const char *name, int64_t id)
{
    uint64_t key[] = {(uintptr_t)name, (uint64_t)id};
    uint32_t number = keys_add(&sieve->asked, key, sizeof key);
    if (number < sieve->answers.count)
        return sieve->answers.items[number];
    char digits[24];
    if (!name)
        snprintf(digits, sizeof digits, "%" PRId64, id);
    bool found = any_matches(sieve, name ? name : digits, !name);
    ARRAY_ADD(sieve->answers, found);
    return found;
}

static bool matches(struct sieve *sieve, const char *name)
{
    return answer(sieve, name, 0);
}

static bool matches_id(struct sieve *sieve, int64_t id)
{
    return id != ABSENT && answer(sieve, NULL, id);
}

/* Each of these returns, for free(), which of its things match. */

static bool *match_frames(struct sieve *sieve, const struct profile *profile)
{
    bool *functions = allocate(profile->functions.count, sizeof *functions);
    bool *frames = allocate(profile->frames.count, sizeof *frames);
    matcher_resume(sieve->matcher, profile->functions.count + profile->frames.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        functions[i] = matches(sieve, function->name);
        functions[i] |= matches(sieve, function->file);
        functions[i] |= matches(sieve, profile_module_name(profile, function));
    }
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        bool is_elsewhere = frame->file != profile_function_of(profile, i)->file;
        frames[i] = (is_elsewhere && matches(sieve, frame->file)) || functions[frame->function];
    }
    free(functions);
    return frames;
}

static bool *match_samples_by_stack(struct sieve *sieve, const struct profile *profile)
{
    bool *frames = match_frames(sieve, profile);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        for (size_t k = 0; k < stack.depth && !samples[i]; k++)
            samples[i] = frames[stack.frames[k]];
    }
    free(frames);
    return samples;
}

static bool *match_samples_by_thread(struct sieve *sieve, const struct profile *profile)
{
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(sieve->matcher, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        samples[i] = matches(sieve, tags->thread) || matches_id(sieve, tags->tid);
    }
    return samples;
}

static bool *match_samples_by_process(struct sieve *sieve, const struct profile *profile)
{
    struct processes processes = processes_of(profile);
    bool *programs = allocate(processes.count, sizeof *programs);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(sieve->matcher, profile->samples.count);
    for (size_t i = 0; i < processes.count; i++)
        programs[i] = matches(sieve, text_file_name(processes.list[i].path)) ||
                      matches(sieve, processes.list[i].command);
    for (size_t i = 0; i < profile->samples.count; i++)
        samples[i] = programs[processes.of_sample[i]] ||
                     matches_id(sieve, profile_tags(profile, profile->samples.items[i].tags)->pid);
    free(programs);
    processes_free(&processes);
    return samples;
}

static void sift(struct sieve *sieve, struct profile *profile)
{
    if (sieve->kind == FILTER_HIDE) {
        bool *is_hidden = match_frames(sieve, profile);
        profile_narrow(profile, NULL, is_hidden);
        free(is_hidden);
        return;
    }
    bool *is_kept = sieve->kind == FILTER_PROCESS  ? match_samples_by_process(sieve, profile)
                    : sieve->kind == FILTER_THREAD ? match_samples_by_thread(sieve, profile)
                                                   : match_samples_by_stack(sieve, profile);
    for (size_t i = 0; sieve->kind == FILTER_IGNORE && i < profile->samples.count; i++)
        is_kept[i] = !is_kept[i];
    profile_narrow(profile, is_kept, NULL);
    free(is_kept);
}

/* A pattern that matches nothing is likely a slip, but is fatal only if nothing is left. */
static void judge(const struct sieve *sieve, const struct sample_type *type, bool has_emptied)
{
    const char *option = kinds[sieve->kind].option;
    const struct wish *useful = NULL;
    for (size_t i = 0; i < sieve->count; i++) {
        const struct wish *wish = &sieve->wishes[i];
        if (wish->has_matched)
            useful = wish;
        else if (has_emptied && !useful && i + 1 == sieve->count)
            fatal("%s %s: %s", option, wish->shown, kinds[sieve->kind].no_match);
        else
            warn("%s %s: %s", option, wish->shown, kinds[sieve->kind].no_match);
    }
    if (useful && has_emptied && sieve->kind == FILTER_IGNORE)
        fatal("%s %s: every stack has such a function, file or module", option, useful->shown);
    if (useful && has_emptied)
        fatal("%s %s: it matches, but leaves no weight in '%s'; try another --sample", option,
              useful->shown, type->name);
}

void filter_apply_all(const struct filter *filter, struct profile *const *profiles,
                      const struct sample_type *const *types, size_t count)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        const words *texts = &filter->patterns[kind];
        if (texts->count == 0)
            continue;
        if (kind == FILTER_THREAD && types[0]->is_arcs)
            fatal("--thread %s: calls are not kept by thread", texts->items[0]);
        struct sieve sieve = sieve_new(filter, kind, matcher);
        bool had_weight = false;
        bool has_weight = false;
        for (size_t i = 0; i < count; i++) {
            had_weight |= types[i]->total > 0;
            sift(&sieve, profiles[i]);
            has_weight |= types[i]->total > 0;
        }
        judge(&sieve, types[0], had_weight && !has_weight);
        sieve_free(&sieve);
    }
    matcher_free(matcher);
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
        struct sieve sieve = sieve_new(filter, kind, matcher);
        sieve_free(&sieve);
    }
    matcher_free(matcher);
}

void filter_window(const struct filter *filter, struct profile *profile, remarks *list)
{
    struct matcher *matcher = matcher_new();
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        if (filter->patterns[kind].count == 0 || profile->samples.count == 0)
            continue;
        struct sieve sieve = sieve_new(filter, kind, matcher);
        sift(&sieve, profile);
        for (size_t i = 0; i < sieve.count; i++)
            if (!sieve.wishes[i].has_matched)
                REMARK(list, "no_match", 0, "%s %s: no match in this interval (" EXACT ")",
                       kinds[kind].option, sieve.wishes[i].shown);
        sieve_free(&sieve);
    }
    matcher_free(matcher);
}

bool filter_cuts_stacks(const struct filter *filter)
{
    return filter->patterns[FILTER_FOCUS].count || filter->patterns[FILTER_IGNORE].count ||
           filter->patterns[FILTER_HIDE].count;
}

char *filter_options(const struct filter *filter)
{
    char *text = NULL;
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
