#include "tool/command/filter.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/model/narrow.h"
#include "tool/model/processes.h"

#include <inttypes.h>
#include <regex.h>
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

struct pattern {
    const char *text;
    regex_t regex;
    bool is_literal;
    bool has_matched;
};

/* One option, with all its patterns. */
struct sieve {
    enum filter_kind kind;
    struct pattern *patterns;
    size_t count;
};

/* As an expression, "[profiler]" would match every name that has one of those letters. */
static bool is_special_name(const char *text)
{
    size_t letters = text[0] == '[' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ") : 0;
    return letters > 3 && strcmp(text + 1 + letters, "]") == 0;
}

static void compile(struct pattern *pattern, const char *option, const char *text)
{
    char cause[200];
    if (text_is_word(text, ""))
        fatal("%s: the pattern is empty", option);
    pattern->text = text;
    pattern->is_literal = is_special_name(text);
    int error = regcomp(&pattern->regex, text, REG_EXTENDED);
    if (!error)
        return;
    regerror(error, &pattern->regex, cause, sizeof cause);
    fatal("%s %s: not a regular expression: %s", option, text, cause);
}

static struct sieve sieve_new(const struct filter *filter, enum filter_kind kind)
{
    const words *texts = &filter->patterns[kind];
    struct sieve sieve = {kind, allocate(texts->count, sizeof(struct pattern)), texts->count};
    for (size_t i = 0; i < sieve.count; i++)
        compile(&sieve.patterns[i], kinds[kind].option, texts->items[i]);
    return sieve;
}

static void sieve_free(struct sieve *sieve)
{
    for (size_t i = 0; i < sieve->count; i++)
        regfree(&sieve->patterns[i].regex);
    free(sieve->patterns);
}

/* A name that is pasted from a report matches itself, whatever signs it has. */
static bool pattern_matches(const struct pattern *pattern, const char *text, bool as_whole)
{
    regmatch_t match;
    if (strcmp(text, pattern->text) == 0)
        return true;
    return text[0] && !pattern->is_literal &&
           regexec(&pattern->regex, text, as_whole, &match, 0) == 0 &&
           (!as_whole || (match.rm_so == 0 && !text[match.rm_eo]));
}

static bool matches(struct sieve *sieve, const char *text, bool as_whole)
{
    bool found = false;
    for (struct pattern *pattern = sieve->patterns; pattern < sieve->patterns + sieve->count;
         pattern++) {
        /* The 12 of an id means neither thread 3125 nor a command line that has 12 in it. */
        bool is_number =
            sieve->kind <= FILTER_THREAD && !pattern->text[strspn(pattern->text, "0123456789|")];
        if (pattern_matches(pattern, text, as_whole || is_number))
            found = pattern->has_matched = true;
    }
    return found;
}

static bool matches_id(struct sieve *sieve, int64_t id)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, id);
    return id != ABSENT && matches(sieve, text, true);
}

/* Each of these returns, for free(), which of its things match. */

static bool *match_frames(struct sieve *sieve, const struct profile *profile)
{
    bool *functions = allocate(profile->functions.count, sizeof *functions);
    bool *frames = allocate(profile->frames.count, sizeof *frames);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        functions[i] = matches(sieve, function->name, false);
        functions[i] |= matches(sieve, function->file, false);
        functions[i] |= matches(sieve, profile_module_name(profile, function), false);
    }
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        bool is_elsewhere = frame->file != profile_function_of(profile, i)->file;
        frames[i] =
            (is_elsewhere && matches(sieve, frame->file, false)) || functions[frame->function];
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
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        samples[i] = matches(sieve, tags->thread, false) || matches_id(sieve, tags->tid);
    }
    return samples;
}

static bool *match_samples_by_process(struct sieve *sieve, const struct profile *profile)
{
    struct processes processes = processes_of(profile);
    bool *programs = allocate(processes.count, sizeof *programs);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    for (size_t i = 0; i < processes.count; i++)
        programs[i] = matches(sieve, text_file_name(processes.list[i].path), false) ||
                      matches(sieve, processes.list[i].command, false);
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
    const struct pattern *useful = NULL;
    for (size_t i = 0; i < sieve->count; i++) {
        const struct pattern *pattern = &sieve->patterns[i];
        if (pattern->has_matched)
            useful = pattern;
        else if (has_emptied && !useful && i + 1 == sieve->count)
            fatal("%s %s: %s", option, pattern->text, kinds[sieve->kind].no_match);
        else
            warn("%s %s: %s", option, pattern->text, kinds[sieve->kind].no_match);
    }
    if (useful && has_emptied && sieve->kind == FILTER_IGNORE)
        fatal("%s %s: every stack has such a function, file or module", option, useful->text);
    if (useful && has_emptied)
        fatal("%s %s: it matches, but leaves no weight in '%s'; try another --sample", option,
              useful->text, type->name);
}

void filter_apply_all(const struct filter *filter, struct profile *const *profiles,
                      const struct sample_type *const *types, size_t count)
{
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        const words *texts = &filter->patterns[kind];
        if (texts->count == 0)
            continue;
        if (kind == FILTER_THREAD && types[0]->is_arcs)
            fatal("--thread %s: calls are not kept by thread", texts->items[0]);
        struct sieve sieve = sieve_new(filter, kind);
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
}

void filter_apply(const struct filter *filter, struct profile *profile,
                  const struct sample_type *type)
{
    filter_apply_all(filter, &profile, &type, 1);
}

void filter_check(const struct filter *filter)
{
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        struct sieve sieve = sieve_new(filter, kind);
        sieve_free(&sieve);
    }
}

void filter_window(const struct filter *filter, struct profile *profile, notes *remarks)
{
    for (enum filter_kind kind = FILTER_PROCESS; kind <= FILTER_HIDE; kind++) {
        if (filter->patterns[kind].count == 0 || profile->samples.count == 0)
            continue;
        struct sieve sieve = sieve_new(filter, kind);
        sift(&sieve, profile);
        for (size_t i = 0; i < sieve.count; i++)
            if (!sieve.patterns[i].has_matched)
                ARRAY_ADD(*remarks, format_string("%s %s: no match in this interval (" EXACT ")",
                                                  kinds[kind].option, sieve.patterns[i].text));
        sieve_free(&sieve);
    }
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
